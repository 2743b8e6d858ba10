package api_test

import (
	"strings"
	"testing"

	"tabkeel/wasm/llm/llmtest"
)

func TestARecordingReplaysWithNoModelAndNoticesAChangedApp(t *testing.T) {
	files := map[string]string{"a.txt": "old"}
	live := newPage(t, files)
	live.do("create", `{`+withModel+`,"record":true}`)
	live.model.Reply(
		llmtest.Reply{Calls: []llmtest.Call{{Name: "subagent", Arguments: `{"task":"Read a.txt"}`}}},
		llmtest.Reply{Calls: []llmtest.Call{{Name: "read", Arguments: `{"path":"a.txt"}`}}},
		llmtest.Reply{Text: "It says old."},
		llmtest.Reply{Calls: []llmtest.Call{{Name: "edit", Arguments: `{"path":"a.txt","old_text":"old","new_text":"new"}`}}},
		llmtest.Reply{Text: "Renewed."},
	)
	want := live.do("prompt", `{"text":"Renew it"}`)
	recorded := live.do("recording", `{}`).Raw
	if strings.Contains(recorded, "127.0.0.1") {
		t.Errorf("the recording names the server: %s", recorded)
	}

	replay := func(files map[string]string) *page {
		p := newPage(t, files)
		p.do("create", `{`+withModel+`,"replay":`+recorded+`}`)
		return p
	}
	same := replay(files)
	if got := same.do("prompt", `{"text":"Renew it"}`); got.Raw != want.Raw || got.Get("text").Str != "Renewed." || len(same.model.Requests()) > 0 {
		t.Errorf("replayed %s, recorded %s", got, want)
	}
	if text := same.call("read", `{"path":"a.txt"}`).Get("data.text").Str; !strings.Contains(text, "new") || same.do("recording", `{}`).Get("exchanges.#").Int() != 0 {
		t.Errorf("the replay left %q", text)
	}

	for cause, got := range map[string]string{
		"edit failed": replay(map[string]string{"a.txt": "other"}).do("prompt", `{"text":"Renew it"}`).Get("error").Raw,
		"user: Burn":  replay(files).do("prompt", `{"text":"Burn it"}`).Get("error").Raw,
	} {
		if !strings.Contains(got, "not_recorded") || !strings.Contains(got, cause) {
			t.Errorf("%s: got %s", cause, got)
		}
	}
	newPage(t, nil).refuses("create", `{"replay":{"version":2}}`, "not a recording")
}
