package api_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"tabkeel/tools/policy/policytest"
	"tabkeel/vfs"
	"tabkeel/wasm/api"
	"tabkeel/wasm/fetch"
	"tabkeel/wasm/llm/llmtest"
	"tabkeel/wasm/session"
	"tabkeel/wasm/workspace"
)

// runaway repeats an event without end, or breaks off after left of them.
type runaway struct {
	unread, event string
	left          int
}

func (r *runaway) Read(into []byte) (int, error) {
	if r.unread == "" {
		if r.left--; r.left < 0 {
			return 0, fetch.ErrNetwork
		}
		r.unread = "data: " + r.event + "\n\n"
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// runaways has, by protocol and kind of block, the event that opens it and the one that adds a word.
var runaways = map[string][2]string{
	"openai-chat/text":     {"", `{"choices":[{"delta":{"content":"more "}}]}`},
	"openai-chat/thinking": {"", `{"choices":[{"delta":{"reasoning_content":"more "}}]}`},
	"openai-chat/arguments": {
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c","function":{"name":"write","arguments":"{\"content\":\""}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"more "}}]}}]}`,
	},
	"anthropic/text": {
		`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"more "}}`,
	},
	"anthropic/thinking": {
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"more "}}`,
	},
	"anthropic/arguments": {
		`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"c","name":"write","input":{}}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"more "}}`,
	},
	"openai-responses/text": {
		`{"type":"response.output_item.added","output_index":0,"item":{"type":"message","id":"i"}}`,
		`{"type":"response.output_text.delta","output_index":0,"item_id":"i","delta":"more "}`,
	},
	"openai-responses/thinking": {
		`{"type":"response.output_item.added","output_index":0,"item":{"type":"reasoning","id":"i"}}`,
		`{"type":"response.reasoning_summary_text.delta","output_index":0,"item_id":"i","delta":"more "}`,
	},
	"openai-responses/arguments": {
		`{"type":"response.output_item.added","output_index":0,"item":{"type":"function_call","id":"i","call_id":"c","name":"write"}}`,
		`{"type":"response.function_call_arguments.delta","output_index":0,"item_id":"i","delta":"more "}`,
	},
	"gemini/text":      {"", `{"candidates":[{"content":{"parts":[{"text":"more "}]}}]}`},
	"gemini/thinking":  {"", `{"candidates":[{"content":{"parts":[{"text":"more ","thought":true}]}}]}`},
	"gemini/arguments": {"", `{"candidates":[{"content":{"parts":[{"functionCall":{"name":"ls","args":{"path":"."}}}]}}]}`},
}

func runawayPage(t *testing.T, kind string, events int, limits string) *page {
	t.Helper()
	p := newPage(t, nil)
	p.server = api.NewServer(p, nil, session.Platform{
		Normalize: norm.NFC.String, URLs: policytest.Parse,
		Fetch: func(context.Context, fetch.Request) (*fetch.Response, error) {
			body := &runaway{"data: " + runaways[kind][0] + "\n\n", runaways[kind][1], events}
			return &fetch.Response{Status: 200, Header: map[string]string{"content-type": "text/event-stream"}, Body: io.NopCloser(body)}, nil
		},
		OpenWorkspace: func(context.Context) (vfs.Config, workspace.Workspace, error) {
			return p.Config, workspace.Workspace{ID: p.Config.ID}, nil
		},
	})
	protocol, _, _ := strings.Cut(kind, "/")
	p.do("create", fmt.Sprintf(`{"model":{"api":%q,"baseURL":"http://127.0.0.1:1/v1","id":"m","prices":{"input":1,"output":1000}},"limits":%s}`, protocol, limits))
	return p
}

func TestAnEndlessReplyStopsAtTheLimitAndCounts(t *testing.T) {
	for kind := range runaways {
		for _, limits := range []string{`{"tokens":2000}`, `{"cost":2}`} {
			t.Run(kind+limits, func(t *testing.T) {
				p := runawayPage(t, kind, 10_000, limits)
				result := p.do("prompt", `{"text":"Go"}`)
				usage := result.Get("usage")
				if output := usage.Get("output").Int(); result.Get("stop").Str != "limit" || output < 2000 || output > 2200 ||
					usage.Get("input").Int() == 0 || usage.Get("cost").Float() < 2 || !usage.Get("estimated").Bool() {
					t.Fatalf("ended with %s, %s and %s", result.Get("stop"), result.Get("error"), usage)
				}
				wantText(t, p.do("state", `{}`), `"resumable":true`, `"usage":`+usage.Raw)
				if calls := p.do("audit", `{}`).Array(); len(calls) > 0 {
					t.Errorf("a call of the cut reply ran: %s", calls[0])
				}
			})
		}
	}
}

func TestEveryAttemptOfABrokenReplyCounts(t *testing.T) {
	t.Parallel()
	result := runawayPage(t, "openai-chat/text", 80, `{}`).do("prompt", `{"text":"Go"}`)
	if result.Get("stop").Str != "error" || result.Get("usage.output").Int() < 3*80 || result.Get("usage.input").Int() == 0 {
		t.Errorf("ended with %s", result)
	}
}

func TestAnAbortedReplyCountsAndARefusedRequestDoesNot(t *testing.T) {
	for _, protocol := range []string{"openai-chat", "openai-responses", "anthropic", "gemini"} {
		k := newTalk(t, speaking(protocol))
		k.vendor.Reply(llmtest.Reply{Text: strings.Repeat("word ", 100), Hang: true}, llmtest.Reply{Status: 401, Text: "No"})
		go func() {
			<-k.vendor.Hung()
			k.server.Handle(t.Context(), "abort", []byte(`{}`), nil)
		}()
		if usage := k.do("prompt", `{"text":"Go"}`).Get("usage"); usage.Get("input").Int() == 0 || usage.Get("output").Int() < 40 {
			t.Errorf("%s: an abort used %s", protocol, usage)
		}
		wantText(t, k.do("resume", `{}`), `"stop":"error"`, `"input":0,"output":0`)
	}
}
