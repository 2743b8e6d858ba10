package api_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/llm/llmtest"
)

// form stands in for a page whose refs are its elements' names, and for the person who is asked about it.
type form struct {
	*page
	asked []gjson.Result
	// verdict answers each question, and file is the ref of the file input.
	verdict, file string
	onAsk         func()
	// done has the actions that reached the page.
	done []gjson.Result
}

func withForm(t *testing.T) *form {
	f := &form{verdict: "true", file: "Report", onAsk: func() {}}
	p, b := withTabsAnd(t, map[string]string{"docs/report.pdf": "abc", "notes": "abc", ".env": "KEY=1"}, `"web","page","files"`)
	f.page, b.page = p, f.serve
	p.call("tab_open", `{"url":"https://a.example/"}`)
	p.answers["approve"] = func(question gjson.Result) string {
		f.asked = append(f.asked, question)
		f.onAsk()
		return f.verdict
	}
	f.asked = nil
	return f
}

func (f *form) serve(_ string, request gjson.Result) string {
	ref := request.Get("ref").Str
	switch request.Get("action").Str {
	case "find":
		return fmt.Sprintf(`{"elements":[{"ref":"new %s"}]}`, request.Get("value").Str)
	case "describe":
		var elements []string
		for _, each := range request.Get("[ref,to,fields.#.ref]|@flatten").Array() {
			if request.Get("of").Str != "scroll" {
				elements = append(elements, fmt.Sprintf(`{"ref":%s,"role":"textbox","name":%[1]s,"file":%t}`, each.Raw, each.Str == f.file))
			}
		}
		return fmt.Sprintf(`{"text":%q,"commits":%q,"elements":[%s]}`, ref, map[string]string{"Save": "submit"}[ref], strings.Join(elements, ","))
	}
	f.done = append(f.done, request)
	if ref == "Sly" && request.Get("confined").Bool() {
		return `{"error":{"code":"needs_approval","message":"It was stopped."}}`
	}
	return `{"text":"Done"}`
}

// run has the model make the calls, one a turn.
func (f *form) run(calls ...string) {
	for i := 0; i < len(calls); i += 2 {
		f.model.Reply(calling(calls[i], calls[i+1]))
	}
	f.model.Reply(llmtest.Reply{Text: "Done"})
	f.do("prompt", `{"text":"Go"}`)
}

// want compares a part of each of list.
func (f *form) want(list []gjson.Result, path, want string) {
	f.t.Helper()
	var parts []string
	for _, each := range list {
		parts = append(parts, cmp.Or(each.Get(path).String(), "-"))
	}
	if got := strings.Join(parts, " "); got != want {
		f.t.Errorf("%s is %s, want %s", path, got, want)
	}
}

func clicks(refs ...string) (calls []string) {
	for _, ref := range refs {
		calls = append(calls, "page_click", `{"ref":"`+ref+`"}`)
	}
	return calls
}

func TestAWholeFormIsOneQuestionAndRunsAsApproved(t *testing.T) {
	f := withForm(t)
	// The page turns the text field into a file input while the question is open.
	f.onAsk = func() { f.file = "Name" }
	wantText(t, f.call("page_fill", `{"fields":[{"ref":"Name","value":"notes"},{"ref":"Sum","value":1.50},{"ref":"Agree","value":true},
		{"ref":"Report","value":"docs/report.pdf\n./notes\n"}]}`), "Done")
	f.want(f.asked, "[steps.#.action,steps.#.value,from]", `[["fill","fill","fill","attach"],["notes","1.50","true","docs/report.pdf\nnotes"],["workspace"]]`)
	wantText(t, f.asked[0].Get("target"), "docs/report.pdf, notes")
	f.want(f.done, "fields", `[{"ref":"Name","value":"notes"},{"ref":"Sum","value":"1.50"},{"ref":"Agree","value":"true"},`+
		`{"ref":"Report","value":"","files":[{"name":"report.pdf","type":"application/pdf","data":"YWJj"},{"name":"notes","type":"","data":"YWJj"}]}]`)
}

func TestWhatCannotBeFilledOrAttachedIsRefusedUnasked(t *testing.T) {
	f := withForm(t)
	if err := os.WriteFile(filepath.Join(f.Dir, "big"), make([]byte, 20<<20+1), 0o600); err != nil {
		t.Fatal(err)
	}
	for value, code := range map[string]string{".env": "denied", `notes\n./.ENV`: "denied", "gone": "not_found", "docs": "invalid_arguments", "big": "too_large"} {
		wantOutcome(t, f.call("page_fill", `{"ref":"Report","value":"`+value+`"}`), code)
	}
	for _, args := range []string{`{}`, `{"ref":"Name"}`, `{"fields":[]}`, `{"value":"x","fields":[{"ref":"Name","value":""}]}`, `{"ref":"Name","value":{}}`, `{"ref":"Name","value":"","x":1}`} {
		wantOutcome(t, f.call("page_fill", args), "invalid_arguments")
	}
	f.do("policy.set", `{"rules":[{"action":"allow","tool":"page_fill"},{"action":"deny","from":"workspace"}]}`)
	wantOutcome(t, f.call("page_fill", `{"ref":"Report","value":"notes"}`), "denied")
	f.want(append(f.asked, f.done...), "@this", "")
}

func TestLeaveCoversOnePageForOneRun(t *testing.T) {
	f := withForm(t)
	f.verdict = `"run"`
	f.run(append(clicks("A", "B", "Save", "Sly", "C", "Sly"), "page_fill", `{"ref":"Report","value":"notes"}`)...)
	f.want(f.asked, "[steps.0.name,forRun,commits]", `["A",true] ["Save","submit"] ["Sly","stopped"] ["Report"]`)
	f.want(f.done, "confined", "- true - true true - -")
	wantText(t, f.model.Last().Get("messages"), "It was stopped")

	f = withForm(t)
	f.verdict = `"run"`
	f.call("tab_open", `{"url":"https://a.example/other"}`)
	f.asked = nil
	f.run(clicks("A", "B")...)
	f.call("page_click", `{"ref":"Host"}`)
	f.run(append(clicks("Next"), "page_click", `{"ref":"Other","tab":1}`, "page_click", `{"ref":"Covered"}`)...)
	f.want(f.asked, "[steps.0.name,forRun]", `["A",true] ["Host"] ["Next",true] ["Other",true]`)
}

func TestRulesAndPlanModeOutrankLeave(t *testing.T) {
	f := withForm(t)
	f.verdict = `"run"`
	f.do("policy.set", `{"rules":[{"action":"ask","tool":"page_press"},{"action":"deny","tool":"page_drag"}]}`)
	f.onAsk = func() {
		if len(f.asked) == 2 {
			f.do("setMode", `{"mode":"plan"}`)
			f.do("setMode", `{"mode":"act"}`)
		}
	}
	f.run("page_click", `{"ref":"A"}`, "page_drag", `{"ref":"B","to":"C"}`, "page_press", `{"key":"a","ref":"D"}`, "page_click", `{"ref":"E"}`,
		"page_hover", `{"ref":"F"}`, "read", `{"path":"notes"}`, "page_click", `{"ref":"G"}`)
	f.want(f.asked, "[steps.0.name,forRun,from]", `["A",true] ["D"] ["E",true] ["G",["workspace"]]`)
	f.want(f.done, "[ref,confined]", `["A"] ["D"] ["E"] ["F"] ["G"]`)
}

func TestARecipeReplaysEveryAction(t *testing.T) {
	f := withForm(t)
	f.run("page_fill", `{"fields":[{"ref":"Name","value":"Ada"},{"ref":"Age","value":2}]}`, "page_fill", `{"fields":[{"ref":"Code","value":"{x}"}]}`,
		"page_press", `{"key":"Ada"}`, "page_click", `{"ref":"Row","count":2}`, "page_drag", `{"ref":"Card","to":"Bin"}`,
		"page_hover", `{"ref":"Menu"}`, "page_scroll", `{"to":"up"}`)
	draft := f.do("recipes.draft", `{}`)
	wantText(t, draft.Get("parameters"), `[{"name":"Name","value":"Ada"},{"name":"Age","value":"2"},{"name":"Code","value":"{x}"}]`)
	f.done = nil
	id := f.do("recipes.save", draft.Raw).Get("id").Raw
	wantText(t, f.do("recipes.run", `{"id":`+id+`,"values":{"Name":"Bob","Age":"30"}}`).Get("stop"), "done")
	f.want(f.done, "[fields,key,ref,count,to]", `[[{"ref":"new Name","value":"Bob"},{"ref":"new Age","value":"30"}]] [[{"ref":"new Code","value":"{x}"}]] `+
		`["Ada"] ["new Row",2] ["new Card","new Bin"] ["new Menu"] ["up"]`)
	f.refuses("recipes.save", string(encoded(map[string]any{"name": "Bad", "steps": json.RawMessage(`[{"tool":"page_fill","args":{"fields":[{"value":"x"}]}}]`)})), "Step 1 is not")
}

func TestASmallModelIsShownThePageAgainOnlyWhenItIsAnother(t *testing.T) {
	p, b := withTabs(t)
	p.do("setModel", `{"baseURL":"http://127.0.0.1:1/v1","id":"m","contextWindow":8192}`)
	p.call("tab_open", `{"url":"https://a.example/"}`)
	readings := 0
	b.page = func(_ string, request gjson.Result) string {
		if request.Get("action").Str == "outline" {
			readings++
		}
		return `{"text":"Done"}`
	}
	for want, move := range []string{"", `"navigated":"https://a.example/next",`} {
		b.act = func(int64) string { return move }
		p.model.Reply(calling("page_click", `{"ref":"Go"}`), llmtest.Reply{Text: "Done"})
		if p.do("prompt", `{"text":"Go"}`); readings != want {
			t.Errorf("with the move %q the page was read %d times", move, readings)
		}
	}
}
