package api_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/vfs"
	"tabkeel/vfs/records"
	"tabkeel/vfs/vfstest"
	"tabkeel/wasm/llm/llmtest"
)

const payTool = `"tools":[{"id":1,"name":"pay"}],"policy":[{"action":"allow","tool":"pay"}]`

func tabOn(t *testing.T, workspace *vfstest.Workspace, id string) *page {
	t.Helper()
	p := newTab(t, workspace)
	p.do("create", `{"conversation":"`+id+`",`+withModel+`,`+payTool+`}`)
	return p
}

func (p *page) chat(text, answer string) {
	p.t.Helper()
	p.model.Reply(llmtest.Reply{Text: answer})
	if result := p.do("prompt", `{"text":"`+text+`"}`); result.Get("text").Str != answer {
		p.t.Fatal(result)
	}
}

func (p *page) said() string {
	p.t.Helper()
	var texts []string
	for _, text := range p.do("messages", "").Get("#.content.0.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, " ")
}

// failing fails the operation numbered at, and with dead every later one too, as a closed tab does.
type failing struct {
	records.Store
	at    int64
	dead  bool
	count atomic.Int64
}

func (f *failing) fault() error {
	if n := f.count.Add(1); f.at > 0 && (n == f.at || f.dead && n > f.at) {
		return vfs.ErrStorage
	}
	return nil
}

func (f *failing) Get(ctx context.Context, key string) ([]byte, error) {
	if err := f.fault(); err != nil {
		return nil, err
	}
	return f.Store.Get(ctx, key)
}

func (f *failing) Scan(ctx context.Context, prefix string) ([]records.Record, error) {
	if err := f.fault(); err != nil {
		return nil, err
	}
	return f.Store.Scan(ctx, prefix)
}

func (f *failing) Commit(ctx context.Context, ops ...records.Op) error {
	if err := f.fault(); err != nil {
		return err
	}
	return f.Store.Commit(ctx, ops...)
}

func TestAFaultAtAnyStepOfATurnLosesNoAcknowledgedMessage(t *testing.T) {
	for _, dead := range []bool{false, true} {
		for at, reached := int64(1), true; reached; at++ {
			workspace := vfstest.New(t, map[string]string{"a": "old"})
			p := newTab(t, workspace)
			store := &failing{Store: workspace.Config.Records, dead: dead}
			p.Config.Records = store
			p.do("create", `{"conversation":"c",`+withModel+`,`+payTool+`}`)
			paid := 0
			p.answers["execute"] = func(gjson.Result) string { paid++; return "1" }
			p.model.Reply(llmtest.Reply{Calls: []llmtest.Call{{Name: "write", Arguments: `{"path":"a","content":"new"}`}, {Name: "pay"}}})
			p.model.Decide(func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "done"} })
			store.at = store.count.Load() + at
			_, refused := p.server.Handle(t.Context(), "followUp", []byte(`{"text":"QUEUED"}`), nil)
			p.server.Handle(t.Context(), "prompt", []byte(`{"text":"go"}`), nil)
			reached = store.count.Load() >= store.at

			again := tabOn(t, workspace, "c")
			again.model.Decide(func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "done"} })
			if result := again.do("resume", ""); result.Get("stop").Str != "done" {
				t.Fatalf("fault %d: %s", at, result)
			}
			messages := again.do("messages", "")
			for _, event := range p.events {
				// Its calls or its result follow the fields that the event had.
				if event.Get("type").Str == "message_end" && !strings.Contains(messages.Raw, strings.TrimSuffix(event.Get("message").Raw, "}")) {
					t.Errorf("fault %d lost %s", at, event)
				}
			}
			text := again.call("read", `{"path":"a"}`).Get("data.text").Str
			recorded := again.do("audit", "").Get(`#(tool=="pay")`).Exists()
			if (strings.Count(again.said(), "QUEUED") == 1) != (refused == nil) || text != "old" && text != "new" || paid > 1 || paid == 1 && !recorded {
				t.Errorf("fault %d: paid %d, file %q, %s", at, paid, text, again.said())
			}
			if !reached && at < 15 {
				t.Fatalf("a turn took only %d operations", at)
			}
		}
	}
}

func TestACallCutOffByACrashIsInterruptedAndNotRunAgain(t *testing.T) {
	workspace := vfstest.New(t, nil)
	p := newTab(t, workspace)
	store := &failing{Store: workspace.Config.Records, dead: true}
	p.Config.Records = store
	p.do("create", `{"conversation":"c",`+withModel+`,`+payTool+`}`)
	p.answers["execute"] = func(gjson.Result) string { store.at = 1; return "1" }
	p.model.Reply(llmtest.Reply{Calls: []llmtest.Call{{Name: "ls"}, {Name: "pay"}}})
	p.do("prompt", `{"text":"go"}`)

	again := tabOn(t, workspace, "c")
	results := again.do("messages", "").Get(`#(role=="tool")#.content.0.text`).Array()
	if len(results) != 2 || !gjson.Get(results[0].Str, "ok").Bool() || gjson.Get(results[1].Str, "error.code").Str != "interrupted" {
		t.Fatal(results)
	}
	if outcomes := again.do("audit", "").Get("#.outcome").Raw; outcomes != `["ok","unknown"]` || !again.do("state", "").Get("resumable").Bool() {
		t.Error(outcomes)
	}
	again.model.Reply(llmtest.Reply{Text: "checked"})
	if result := again.do("resume", ""); result.Get("text").Str != "checked" || len(again.do("audit", "").Array()) != 2 {
		t.Error(result)
	}
}

func TestOneWriterWhileASecondTabFollowsAndSteers(t *testing.T) {
	workspace := vfstest.New(t, nil)
	first, second := tabOn(t, workspace, "c"), tabOn(t, workspace, "c")
	first.answers["execute"] = func(gjson.Result) string {
		second.refuses("prompt", `{"text":"mine"}`, "is running")
		second.refuses("conversations.delete", `{"id":"c"}`, "is running")
		second.do("steer", `{"text":"steered"}`)
		if state := second.do("state", ""); !state.Get("runningElsewhere").Bool() || second.do("messages", "").Get("#").Int() != 2 {
			t.Error(state)
		}
		return "1"
	}
	first.model.Reply(llmtest.Reply{Calls: []llmtest.Call{{Name: "pay"}}})
	first.chat("go", "one")
	second.chat("next", "two")
	if !strings.HasSuffix(first.said(), "steered one next two") || first.said() != second.said() {
		t.Error(first.said())
	}
}

func TestModeAndBaselineSurviveAReload(t *testing.T) {
	p := tabOn(t, vfstest.New(t, nil), "c")
	p.chat("first", "FORGOTTEN")
	p.chat("second", "two")
	p.model.Reply(llmtest.Reply{Text: "NOTES"})
	p.do("compact", "")
	p.do("setMode", `{"mode":"plan"}`)
	again := tabOn(t, p.Workspace, "c")
	again.chat("third", "three")
	if sent := again.model.Last(); sent.Contains("FORGOTTEN") || !sent.Contains("NOTES") || !sent.Contains("Mode: Plan") {
		t.Errorf("%s", sent.Body)
	}
}

func TestResumeGoesOnFromAReplyThatWasCutOff(t *testing.T) {
	p := tabOn(t, vfstest.New(t, nil), "c")
	p.model.Reply(llmtest.Reply{Text: "half", Truncated: true}, llmtest.Reply{Text: "rest"})
	if first, second := p.do("prompt", `{"text":"go"}`), p.do("resume", ""); first.Get("stop").Str != "limit" || second.Get("text").Str != "rest" {
		t.Error(first, second)
	}
}

func TestListRenameForkExportImportDelete(t *testing.T) {
	workspace := vfstest.New(t, nil)
	p := tabOn(t, workspace, "a/b")
	p.chat("第一个 question", "one")
	p.chat("second", "two")
	tabOn(t, workspace, "a").chat("other", "x")
	tabOn(t, workspace, "unused")
	p.do("conversations.rename", `{"id":"a","title":" New\nname "}`)
	if list := p.do("conversations.list", ""); list.Get("#").Int() != 2 || list.Get(`#(id=="a").title`).Str != "New name" || list.Get(`#(id=="a/b").title`).Str != "第一个 question" {
		t.Error(list)
	}

	fork := tabOn(t, workspace, p.do("conversations.fork", `{"id":"a/b","at":`+p.do("messages", "").Get("1.id").Raw+`}`).Get("id").Str)
	if fork.chat("instead", "three"); fork.said() != "第一个 question one instead three" || p.said() != "第一个 question one second two" {
		t.Error(fork.said(), p.said())
	}

	exported := p.do("conversations.export", `{"id":"a/b"}`).Raw
	elsewhere := tabOn(t, vfstest.New(t, nil), "x")
	for file, cause := range map[string]string{
		"\ufeff" + exported + "\r\n": "", exported[:99]: "not an exported", "{}": "not an exported",
		strings.Replace(exported, `"format":1`, `"format":9`, 1):         "format 9",
		strings.Replace(exported, `"role":"user"`, `"role":"system"`, 1): "message 1",
	} {
		info, failure := elsewhere.server.Handle(t.Context(), "conversations.import", nil, []byte(file))
		if !strings.Contains(string(failure), cause) || cause == "" && tabOn(t, elsewhere.Workspace, gjson.GetBytes(info, "id").Str).do("messages", "").Raw != p.do("messages", "").Raw {
			t.Errorf("want %q, got %s %s", cause, info, failure)
		}
	}

	p.do("conversations.delete", `{"id":"a"}`)
	p.refuses("conversations.export", `{"id":"a"}`, "no conversation")
	if p.said() == "" || p.do("conversations.list", "").Get("#").Int() != 2 || elsewhere.do("conversations.list", "").Get("#").Int() != 1 {
		t.Error("delete took too much or too little")
	}
}

func TestWorkspacesShareNoConversationOrAudit(t *testing.T) {
	workspace := vfstest.New(t, nil)
	p := tabOn(t, workspace, "c")
	for i := range 12 {
		p.chat(fmt.Sprint(i), "ok")
	}
	p.call("ls", "{}")
	if again := tabOn(t, workspace, "c"); again.said() != p.said() || again.do("audit", `{"limit":1}`).Get("0.caller").Str != "host" {
		t.Error(again.said())
	}
	workspace.Config.ID = "tes"
	if other := tabOn(t, workspace, "c"); other.said() != "" || other.do("audit", "").Raw != "[]" || other.do("conversations.list", "").Raw != "[]" {
		t.Error(other.said())
	}
}
