package api_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/llmtest"
)

// windowPage has a model with the given settings, and a host tool "rows" whose results are large.
func windowPage(t *testing.T, protocol, settings, limits string) (*page, *llmtest.Server) {
	t.Helper()
	p := newPage(t, map[string]string{"big.txt": strings.Repeat("a line of English, 还有一些中文的内容。\n", 5000)})
	p.answers["execute"] = func(call gjson.Result) string {
		return `{"rows":[` + strings.Repeat(`{"name":"someone","call":"`+call.Get("callId").Str+`"},`, 999) + `{"name":"last"}]}`
	}
	p.do("create", fmt.Sprintf(`{"model":{"api":%q,"baseURL":"http://127.0.0.1:1/v1","id":"m",%s},"limits":{%s},
		"tools":[{"id":1,"name":"rows","annotations":{"readOnlyHint":true}}]}`, protocol, settings, limits))
	return p, p.model
}

func (p *page) compactions() (methods []string) {
	for _, event := range p.events {
		if event.Get("type").Str == "compaction" && event.Get("phase").Str == "end" {
			methods = append(methods, event.Get("reason").Str+":"+event.Get("method").Str)
		}
	}
	return methods
}

func TestThreeHundredLargeResultsNeverOverflow(t *testing.T) {
	const size = 32_000
	for _, protocol := range []string{llmtest.Chat, llmtest.Responses, llmtest.Anthropic, llmtest.Gemini} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			p, server := windowPage(t, protocol, fmt.Sprint(`"thinking":"low","contextWindow":`, size), "")
			results, summaries := 0, 0
			var before *llmtest.Request
			server.Decide(func(request llmtest.Request) llmtest.Reply {
				if request.Tokens() > size {
					t.Errorf("a request has %d tokens", request.Tokens())
				}
				if !request.Get("tools").Exists() {
					before = nil
					if summaries++; summaries%5 == 0 {
						return llmtest.Reply{Status: 400, Text: "No summary today."}
					}
					return llmtest.Reply{Text: "Notes."}
				}
				if before != nil {
					if err := request.Extends(*before); err != nil {
						t.Error(err)
					}
				}
				if before = &request; !request.Contains("THE TASK") {
					t.Error("the task was forgotten")
				}
				if results == 300 {
					return llmtest.Reply{Text: "Finished."}
				}
				reply := llmtest.Reply{Thinking: "Next."}
				for range 1 + results%2 + results%3/2*3 {
					if results < 300 {
						results++
						reply.Calls = append(reply.Calls, llmtest.Call{Name: "read", Arguments: fmt.Sprintf(`{"path":"big.txt","offset":%d}`, results)})
					}
				}
				if results%10 == 0 {
					reply.Calls[0] = llmtest.Call{Name: "rows"}
				}
				return reply
			})
			if result := p.do("prompt", `{"text":"THE TASK"}`); result.Get("text").Str != "Finished." {
				t.Fatal(result)
			}
			recorded := p.do("messages", "").Get(`#(role=="tool")#.content.0.text`).Array()
			if len(recorded) != 300 || len(recorded[0].Str) < 5000 || !strings.Contains(fmt.Sprint(p.compactions()), "window:dropped") {
				t.Errorf("%d results, %v", len(recorded), p.compactions())
			}
			for _, request := range server.Requests() {
				if request.Refused != "" {
					t.Fatal("stale thinking was sent:", request.Refused)
				}
			}
		})
	}
}

func TestACutResultCanBeQueriedWhole(t *testing.T) {
	p, server := windowPage(t, llmtest.Chat, `"contextWindow":32000`, "")
	server.Reply(llmtest.Reply{Calls: []llmtest.Call{{Name: "rows"}}}, llmtest.Reply{Text: "ok"})
	p.do("prompt", `{"text":"go"}`)
	sent := gjson.Parse(server.Last().Get("messages.@reverse.0.content").Str)
	if sent.Get("data.rows.#").Int()+sent.Get("cut.left_out.0.count").Int() != 1000 {
		t.Fatal(sent.Get("cut"))
	}
	if last := p.call("json_query", `{"query":"rows.999.name","path":`+sent.Get("cut.whole").Raw+`}`); last.Get("data.value").Str != "last" {
		t.Error(last)
	}
}

func TestAVendorsOverflowIsRetriedOnce(t *testing.T) {
	p, server := windowPage(t, llmtest.Anthropic, `"contextWindow":200000`, "")
	read := llmtest.Reply{Thinking: "Hm.", Calls: []llmtest.Call{{Name: "read", Arguments: `{"path":"big.txt"}`}}}
	overflow := llmtest.Reply{Status: 400, Text: "prompt is too long: 31000 tokens > 30000 maximum"}
	server.Reply(read, read, overflow, llmtest.Reply{Text: "Notes."}, overflow)
	if result := p.do("prompt", `{"text":"go"}`); result.Get("error.code").Str != "overflow" || len(server.Requests()) != 5 {
		t.Fatal(result, len(server.Requests()))
	}
	if got := p.do("state", "").Get("context.window").Int(); got != 30_000 || fmt.Sprint(p.compactions()) != "[overflow:summary]" {
		t.Error(got, p.compactions())
	}
}

func TestCompactByHand(t *testing.T) {
	p, server := windowPage(t, llmtest.Chat, `"contextWindow":32000`, "")
	p.do("prompt", `{"text":"/compact"}`)
	server.Reply(llmtest.Reply{Text: "First answer."}, llmtest.Reply{Text: "Second answer."}, llmtest.Reply{Text: "Notes."}, llmtest.Reply{Text: "Third."})
	for _, text := range []string{"first", "second", "/compact the names"} {
		p.do("prompt", `{"text":"`+text+`"}`)
	}
	if asked := server.Last(); !asked.Contains("First answer.") || !asked.Contains("the names") {
		t.Errorf("%s", asked.Body)
	}
	p.do("prompt", `{"text":"third"}`)
	if sent := server.Last(); sent.Contains("First answer.") || !sent.Contains("Notes.") || !sent.Contains("Second answer.") || !sent.Contains("Today is") {
		t.Errorf("%s", sent.Body)
	}
	if fmt.Sprint(p.compactions()) != "[manual:none manual:summary]" || p.do("messages", "").Get("#").Int() != 6 {
		t.Error(p.compactions())
	}
}

func TestLimitsStopCleanlyAndResume(t *testing.T) {
	usage := &llm.Usage{Input: 3000, CacheRead: 2000, Output: 100}
	for _, limit := range []string{`"tokens":5000`, `"cost":0.004`} {
		p, server := windowPage(t, llmtest.Chat, `"prices":{"input":2,"output":10,"cacheRead":0.2}`, limit)
		list := llmtest.Reply{Usage: usage, Calls: []llmtest.Call{{Name: "ls"}}}
		server.Reply(list, list, llmtest.Reply{Usage: usage, Text: "Done."})
		result := p.do("prompt", `{"text":"go"}`)
		if result.Get("stop").Str != "limit" || math.Abs(result.Get("usage.cost").Num-0.0068) > 1e-9 {
			t.Error(result)
		}
		if result := p.do("resume", ""); result.Get("text").Str != "Done." || p.do("state", "").Get("usage.cacheRead").Int() != 6000 {
			t.Error(result)
		}
	}
	p, _ := windowPage(t, llmtest.Chat, `"maxTokens":100`, `"cost":1`)
	if result := p.do("prompt", `{"text":"go"}`); !strings.Contains(result.Get("error.message").Str, "no prices") {
		t.Error(result)
	}
}
