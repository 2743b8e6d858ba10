package api_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/llm/llmtest"
)

func TestAForkHoldsNothingFromAfterItsLastMessage(t *testing.T) {
	const begun, finished = `[{"text":"step","status":"doing"}]`, `[{"text":"step","status":"done"}]`
	p := newPage(t, nil)
	p.answers["approve"] = func(gjson.Result) string { return "true" }
	p.do("create", `{`+withModel+`,"conversation":"c","mode":"plan","approve":true}`)
	p.delegate(childSays(),
		calling("todo", `{"todos":`+begun+`}`, "subagent", `{"task":"EARLY"}`),
		calling("todo", `{"todos":[{"text":" ","status":"done"}]}`),
		llmtest.Reply{Text: "ready"},
		calling("propose_plan", `{"plan":"do it"}`),
		calling("todo", `{"todos":`+finished+`}`, "subagent", `{"task":"LATER"}`))
	p.do("prompt", `{"text":"look"}`)
	p.do("prompt", `{"text":"go"}`)

	for _, want := range []struct{ at, mode, todos, tasks string }{
		{"0", "plan", `[]`, `[]`},
		{`#(content.0.text=="ready")`, "plan", begun, `["EARLY"]`},
		{"@reverse.0", "act", finished, `["EARLY","LATER"]`},
	} {
		id := p.do("conversations.fork", `{"id":"c","at":`+p.do("messages", "").Get(want.at+".id").Raw+`}`).Get("id").Raw
		fork := newTab(t, p.Workspace)
		fork.do("create", `{"conversation":`+id+`}`)
		if mode, todos := fork.do("state", "").Get("mode").Str, fork.do("todos", "").Raw; mode != want.mode || todos != want.todos {
			t.Errorf("a fork at %s is in %s with %s", want.at, mode, todos)
		}
		fork.wantChildren("#.task", want.tasks)
		export := fork.do("conversations.export", `{"id":`+id+`}`).Raw
		for _, task := range []string{"EARLY", "LATER"} {
			if strings.Contains(export, task) != strings.Contains(want.tasks, task) {
				t.Errorf("a fork at %s exports %s", want.at, export)
			}
		}
	}
}
