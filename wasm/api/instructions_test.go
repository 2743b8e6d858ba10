package api_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/api"
	"tabkeel/wasm/llm/llmtest"
	"tabkeel/wasm/window"
)

const pdfSkill = "---\nname: pdf\ndescription: Fills forms\n---\nTHE STEPS\n"

// requestOfRun makes a run of one turn, and returns what the model was sent.
func (p *page) requestOfRun() llmtest.Request {
	p.t.Helper()
	p.model.Reply(llmtest.Reply{Text: "Done."})
	p.do("prompt", `{"text":"go"}`)
	return p.model.Last()
}

func wantInRequest(t *testing.T, request llmtest.Request, want map[string]bool) {
	t.Helper()
	for text, present := range want {
		if request.Contains(text) != present {
			t.Errorf("%q in the request: %t, want %t", text, !present, present)
		}
	}
}

// wantOutcome takes an error's code, or "" for success.
func wantOutcome(t *testing.T, envelope gjson.Result, code string) {
	t.Helper()
	if envelope.Get("error.code").Str != code || envelope.Get("ok").Bool() != (code == "") {
		t.Errorf("got %s, want the code %q", envelope.Raw, code)
	}
}

func TestInstructionsReachThePromptWithoutRewritingIt(t *testing.T) {
	p := newPage(t, map[string]string{"agents.MD": "\ufeffUSE TABS\r\nALWAYS", ".claude/skills/pdf/SKILL.md": pdfSkill})
	p.answers["approve"] = func(gjson.Result) string { return "true" }
	p.do("create", `{`+withModel+`,"approve":true}`)
	p.do("instructions.set", `{"name":"persona","text":"A PIRATE"}`)
	first := p.requestOfRun()
	wantInRequest(t, first, map[string]bool{`USE TABS\nALWAYS`: true, "pdf: Fills forms": true, "THE STEPS": false})

	wantOutcome(t, p.call("remember", `{"text":"LIKES\nTEA"}`), "")
	second := p.requestOfRun()
	wantInRequest(t, second, map[string]bool{"- LIKES TEA": true})
	if err := second.Extends(first); err != nil || strings.Count(second.Get("messages").Raw, "USE TABS") != 1 {
		t.Errorf("the second request does not just extend the first: %v", err)
	}

	reloaded := newTab(t, p.Workspace)
	reloaded.do("create", `{`+withModel+`}`)
	if request := reloaded.requestOfRun(); !strings.Contains(request.System().Raw, "A PIRATE") || !request.Contains("LIKES TEA") {
		t.Error("a new conversation lacks the persona or the memory")
	}
}

func TestTheAgentCannotInstructItselfUnreviewed(t *testing.T) {
	p := newPage(t, map[string]string{"AGENTS.md": "OLD RULE", ".agents/skills/pdf/SKILL.md": pdfSkill})
	p.do("create", `{`+withModel+`}`)
	for path, content := range map[string]string{
		"AGENTS.md":                   "NEW RULE",
		".agents/skills/pdf/SKILL.md": pdfSkill + "MORE",
		".agents/skills/pdf/more.md":  "MORE",
		".agents/skills/own/SKILL.md": "---\nname: own\ndescription: NEW SKILL\n---\n",
	} {
		p.call("read", `{"path":"`+path+`"}`)
		wantOutcome(t, p.call("write", `{"path":"`+path+`","content":`+strconv.Quote(content)+`}`), "")
	}
	for _, path := range []string{"persona.md", "memory.md", "skills/a/SKILL.md"} {
		wantOutcome(t, p.call("write", `{"path":"agent://`+path+`","content":"x"}`), "denied")
	}
	wantOutcome(t, p.call("remember", `{"text":"x"}`), "needs_approval")
	wantInRequest(t, p.requestOfRun(), map[string]bool{"OLD RULE": true, "NEW RULE": false, "NEW SKILL": false})
	wantOutcome(t, p.call("skill", `{"name":"own"}`), "not_found")
	wantOutcome(t, p.call("skill", `{"name":"pdf","file":"more.md"}`), "not_found")
	if got := p.call("skill", `{"name":"pdf"}`).Get("data.text").Str; got != "THE STEPS\n" {
		t.Errorf("the skill is %q", got)
	}
	p.do("changes.accept", `{}`)
	wantInRequest(t, p.requestOfRun(), map[string]bool{"NEW RULE": true, "NEW SKILL": true})
}

func TestInstructionsObeyThePolicy(t *testing.T) {
	for rules, mentioned := range map[string]bool{
		`{"action":"deny","path":"*.md"}`:   false,
		`{"action":"deny","effect":"read"}`: false,
		`{"action":"ask","path":"*.md"}`:    true,
	} {
		p := newPage(t, map[string]string{"AGENTS.md": "PRIVATE", ".agents/skills/pdf/SKILL.md": pdfSkill})
		asked := 0
		p.answers["approve"] = func(gjson.Result) string { asked++; return "true" }
		p.do("create", `{`+withModel+`,"approve":true,"policy":[`+rules+`]}`)
		wantInRequest(t, p.requestOfRun(), map[string]bool{"PRIVATE": false, "Fills forms": false, "AGENTS.md": mentioned, "- pdf": mentioned})
		if loaded := p.call("skill", `{"name":"pdf"}`).Get("ok").Bool(); loaded != mentioned || (asked == 1) != mentioned {
			t.Errorf("%s: loaded is %t after %d questions", rules, loaded, asked)
		}
	}
}

func TestSkillLoadsFilesOfItsFolderOnly(t *testing.T) {
	p := newPage(t, map[string]string{
		".agents/skills/pdf/SKILL.md": pdfSkill, ".agents/skills/pdf/references/A.md": "DETAIL", ".agents/skills/pdf/.env": "KEY", ".agents/b.md": "",
	})
	p.do("create", `{"policy":[{"action":"allow","path":"agent://skills"}]}`)
	if got := p.call("skill", `{"name":"PDF"}`).Get("data.files").Raw; got != `["references/A.md"]` {
		t.Errorf("the files are %s", got)
	}
	if got := p.call("skill", `{"name":"pdf","file":"./references/a.md"}`); got.Get("data.text").Str != "DETAIL" {
		t.Errorf("got %s", got.Raw)
	}
	wantOutcome(t, p.call("skill", `{"name":"pdf","file":"../../b.md"}`), "invalid_arguments")
	wantOutcome(t, p.call("skill", `{"name":"pdf","file":".env"}`), "denied")
	p.call("write", `{"path":"agent://skills/own/SKILL.md","content":"---\nname: own\ndescription: d\n---\n"}`)
	if got := p.do("skills", `{}`).Get("1").Raw; got != `{"name":"own","description":"d","path":"agent://skills/own/SKILL.md"}` {
		t.Errorf("the store's skill is %s", got)
	}
}

func TestLongInstructionsAreCutToFitASmallWindow(t *testing.T) {
	p := newPage(t, map[string]string{"AGENTS.md": "FIRST\n" + strings.Repeat("还有一些中文的内容。\n", 9000) + "LAST"})
	p.do("create", `{"model":{"baseURL":"http://127.0.0.1:1/v1","id":"m","contextWindow":8000}}`)
	wantInRequest(t, p.requestOfRun(), map[string]bool{"FIRST": true, "LAST": false, "more bytes. Read AGENTS.md for the rest.": true})
}

func TestMemoryIsBoundedAndLosesNothing(t *testing.T) {
	p := newPage(t, nil)
	p.do("create", `{"policy":[{"action":"allow","tool":"remember"}]}`)
	p.do("instructions.set", `{"name":"memory","text":"mine"}`)
	wantOutcome(t, p.call("remember", `{"text":"tea"}`), "")
	wantOutcome(t, p.call("remember", `{"text":"tea"}`), "")
	wantOutcome(t, p.call("remember", `{"text":" "}`), "invalid_arguments")
	full := strings.Repeat("a", 16<<10)
	p.refuses("instructions.set", `{"name":"memory","text":"`+full+`a"}`, "16 KiB")
	p.refuses("instructions.set", `{"name":"memory"}`, "text")
	p.refuses("instructions.get", `{"name":"notes"}`, "notes")
	if got := p.do("instructions.get", `{"name":"memory"}`).Str; got != "mine\n- tea\n" {
		t.Errorf("the memory is %q", got)
	}
	p.do("instructions.set", `{"name":"memory","text":"`+full+`"}`)
	wantOutcome(t, p.call("remember", `{"text":"more"}`), "too_large")
}

func TestOnlyTheUsersYesMovesPlanToAct(t *testing.T) {
	for _, test := range []struct{ answer, code, mode, approval string }{
		{"true", "", "act", "approved"},
		{"false", "denied", "plan", "declined"},
		{"", "needs_approval", "plan", "unanswered"},
	} {
		p := newPage(t, nil)
		p.answers["approve"] = func(request gjson.Result) string {
			if request.Get("tool").Str != "propose_plan" || request.Get("args.plan").Str != "1. Write" {
				t.Errorf("the request is %s", request.Raw)
			}
			return test.answer
		}
		p.do("create", `{`+withModel+`,"mode":"plan","policy":[{"action":"allow"}],"approve":`+strconv.FormatBool(test.answer != "")+`}`)
		p.model.Reply(llmtest.Reply{Calls: []llmtest.Call{
			{Name: "propose_plan", Arguments: `{"plan":"1. Write"}`}, {Name: "write", Arguments: `{"path":"a","content":"a"}`},
		}})
		p.requestOfRun()
		entry := p.do("audit", `{}`).Get("0")
		mode, wrote := p.do("state", `{}`).Get("mode").Str, len(p.do("changes.list", `{}`).Array()) > 0
		if mode != test.mode || wrote != (mode == "act") || entry.Get("approval").Str != test.approval || test.code != "" && entry.Get("outcome").Str != test.code {
			t.Errorf("after %q the mode is %s, wrote is %t, and the audit has %s", test.answer, mode, wrote, entry.Raw)
		}
	}
}

func TestAskUser(t *testing.T) {
	p := newPage(t, nil)
	p.do("create", `{}`)
	wantOutcome(t, p.call("ask_user", `{"question":"Which?"}`), "unavailable")

	p = newPage(t, nil)
	p.answers["answer"] = func(question gjson.Result) string { return question.Get("options.1").Raw }
	p.do("create", `{"answer":true,"mode":"plan"}`)
	if got := p.call("ask_user", `{"question":"Which?","options":["a"," ","b"]}`); got.Get("data.answer").Str != "b" {
		t.Errorf("got %s", got.Raw)
	}
	wantOutcome(t, p.call("ask_user", `{"question":""}`), "invalid_arguments")
}

func TestTodosSurviveCompactionAndAReload(t *testing.T) {
	const todos = `[{"text":"THE STEP","status":"doing"}]`
	p := newPage(t, map[string]string{"AGENTS.md": "THE RULE"})
	p.do("create", `{`+withModel+`,"conversation":"c"}`)
	p.model.Reply(llmtest.Reply{Calls: []llmtest.Call{{Name: "todo", Arguments: `{"todos":` + todos + `}`}}})
	p.requestOfRun()
	for range 3 {
		p.model.Reply(llmtest.Reply{Text: strings.Repeat("Many words. ", 2000)})
		p.do("prompt", `{"text":"more"}`)
	}
	p.model.Reply(llmtest.Reply{Text: "NOTES"})
	p.do("compact", `{}`)
	wantInRequest(t, p.requestOfRun(), map[string]bool{"NOTES": true, "tool_calls": false, "[doing] THE STEP": true, "THE RULE": true})
	wantOutcome(t, p.call("todo", `{"todos":[{"text":" ","status":"done"}]}`), "invalid_arguments")

	reloaded := newTab(t, p.Workspace)
	reloaded.do("create", `{"conversation":"c"}`)
	if got := reloaded.do("todos", `{}`).Raw; got != todos {
		t.Errorf("after a reload the list is %s", got)
	}
}

func TestThePromptAndAllToolsFitTheirBudget(t *testing.T) {
	const budget = 5000
	p := newPage(t, nil)
	p.do("create", `{`+withModel+`}`)
	p.requestOfRun()
	tokens := window.Estimate(p.model.Last().Get("messages.0.content").Str)
	for _, tool := range api.Contract().Tools {
		tokens += window.Estimate(tool.Name) + window.Estimate(tool.Description) + window.Estimate(string(tool.InputSchema))
	}
	t.Logf("%d tokens", tokens)
	if tokens > budget {
		t.Errorf("the system prompt and the tools take %d tokens, over %d", tokens, budget)
	}
}

func TestAnAbortEndsOpenQuestionsAndTheRunResumes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, silence := newPage(t, nil), make(chan struct{})
		defer close(silence)
		p.answers["answer"] = func(gjson.Result) string { <-silence; return `"late"` }
		p.do("create", `{`+withModel+`,"answer":true}`)
		p.delegate(nil, calling("ask_user", `{"question":"a"}`, "ask_user", `{"question":"b"}`))
		end := p.begin()
		p.do("abort", "")
		if result := end(); result.Get("stop").Str != "aborted" {
			t.Error(result)
		}
		if got := p.do("audit", `{}`).Get("#.outcome").Raw; got != `["interrupted","interrupted"]` {
			t.Error(got)
		}
		if result := p.do("resume", ""); result.Get("stop").Str != "done" {
			t.Error(result)
		}
	})
}
