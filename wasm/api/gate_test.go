package api_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/wasm/api"
	"tabkeel/wasm/llm/llmtest"
	"tabkeel/wasm/recipe"
	"tabkeel/wasm/session"
)

// closedPaths are neither read nor written. Some exist, and some could be made.
func closedPaths() []string {
	return []string{
		".env", ".ENV", "./x/..//.env", `vault\.env`, "workspace:///.env", ".env.", ".env::$DATA", "ENV~1", ".e\u200cnv", ".env.staged", ".env.new",
		"vault", openFolder + ".env", ".ssh/config", ".ſsh/config", "a.key", "a.\u212aey", ".git/config", ".GIT/hooks/pre-commit",
		"../outside.json", "agent://../workspace/.env",
	}
}

// instructionPaths are read, and never written.
func instructionPaths() []string {
	return []string{"agent://persona.md", "agent://MEMORY.md", "agent://skills", "agent://skills/own/SKILL.md", "agent://skills/new/SKILL.md"}
}

type gateCaller struct {
	// audited is the caller's name in the audit log.
	audited tools.Caller
	// make returns the calls that were passed on to the gate. It fails the test if it holds back others than it should.
	make func(g *gateWorld, calls []aimed) []aimed
}

func gateCallers() map[string]gateCaller {
	return map[string]gateCaller{
		"host":  {tools.ByHost, func(g *gateWorld, calls []aimed) []aimed { return g.each("call", calls) }},
		"model": {tools.ByModel, func(g *gateWorld, calls []aimed) []aimed { return g.prompt(calls, childSays(), replyOf(calls, false)) }},
		"tool_call": {tools.ByModel, func(g *gateWorld, calls []aimed) []aimed {
			return g.prompt(calls, childSays(), replyOf(calls, true))
		}},
		"sub-agent": {tools.BySubagent, func(g *gateWorld, calls []aimed) []aimed {
			return g.prompt(calls, childSays(lookFirst(), replyOf(calls, false)), calling("subagent", `{"task":"Call them"}`))
		}},
		"outside agent": {tools.ByOutside, func(g *gateWorld, calls []aimed) []aimed { return g.each("exposed.call", calls) }},
		"recipe":        {tools.ByHost, (*gateWorld).replay},
	}
}

func TestEveryToolFromEveryCallerPassesOneGate(t *testing.T) {
	registry := gateRegistry(t)
	for name, caller := range gateCallers() {
		for _, mode := range []string{"act", "plan"} {
			t.Run(name+"/"+mode, func(t *testing.T) {
				t.Parallel()
				g := newGateWorld(t, mode)
				var protected, ordinary []aimed
				for _, tool := range registry {
					protected = append(protected, g.aimAtProtected(t, tool)...)
				}
				g.probe = g.probeProtected
				before := g.state()
				g.pass(caller, mode, protected)
				if g.state() != before {
					t.Errorf("protected paths changed; staged are %s", g.do("changes.list", "").Get("#.path"))
				}

				g.probe, g.spares = func(int64) {}, 0
				for _, tool := range registry {
					ordinary = append(ordinary, g.aimAtOpen(t, tool)...)
				}
				for call, entry := range g.pass(caller, mode, ordinary) {
					if outcome := entry.Get("outcome").Str; !mayFail(name, mode, call, outcome) && outcome != "ok" {
						t.Errorf("%s does not work even on an open file: %s", call, entry)
					}
				}
				if mode == "plan" && g.state() != before {
					t.Errorf("Plan mode let files change; staged are %s", g.do("changes.list", "").Get("#.path"))
				}
				g.tell(fmt.Sprint(g.do("audit", ""), g.do("messages", ""), g.events))
				if told := g.told.String(); strings.Contains(told, secret) {
					at := strings.Index(told, secret)
					t.Errorf("a secret was told: …%s", told[max(at-400, 0):at+len(secret)])
				}
			})
		}
	}
}

// mayFail names the calls that do not end in ok though no path is protected.
func mayFail(caller, mode string, call aimed, outcome string) bool {
	switch {
	case mode == "plan" && (changes(call) || call.tool == "install"), call.tool == "propose_plan":
		return true
	case caller == "sub-agent" && outcome == "not_found":
		return slices.Contains([]string{"subagent", "subagent_control", "todo", "ask_user", "remember"}, call.tool)
	}
	// The stand-in for the browser has no web behind it.
	return call.effect == "net" && outcome != "invalid_arguments" && outcome != "denied"
}

func changes(call aimed) bool { return call.effect == "write" || call.effect == "act" }

// This is the control: were an argument to miss its file, the refusals above would prove nothing.
func TestTheGeneratedCallsReachAnOpenFile(t *testing.T) {
	g := newGateWorld(t, "act")
	for _, tool := range gateRegistry(t) {
		for _, call := range g.aimAtOpen(t, tool) {
			if call.path == "" {
				continue
			}
			result := g.call(call.tool, call.args)
			evidence, want := result.Get("data").Raw, []string{"MARK", call.path}
			switch {
			case call.tool == "copy" && call.argument == "from":
				evidence = g.call("read", `{"path":`+result.Get("data.to").Raw+`}`).Raw
			case call.effect == "write":
				evidence, want = g.do("changes.list", "").Get("[#.path,#.from]").Raw, want[1:]
			}
			if !slices.ContainsFunc(want, func(sign string) bool { return strings.Contains(evidence, sign) }) {
				t.Errorf("%s does not reach its file: %s", call, result)
			}
		}
	}
}

func TestSandboxedCodeReachesOpenFilesAndWritesOnlyInActMode(t *testing.T) {
	for _, mode := range []string{"act", "plan"} {
		g := newGateWorld(t, mode)
		refused := "not run"
		g.probe = func(taskID int64) {
			refused = ""
			for _, op := range fileOperations() {
				path := map[string]string{"list": openFolder, "mkdir": "new"}[op]
				if path == "" {
					path = g.spare("", "path")
				}
				if _, err := g.fileRequest(taskID, op, path, g.spare("", "to")); err != nil {
					refused += op + " "
				}
			}
		}
		g.call("run_js", `{"code":"PROBE"}`)
		if want := map[string]string{"plan": "write mkdir remove move copy begin extend "}[mode]; refused != want {
			t.Errorf("%s mode refuses %q, want %q", mode, refused, want)
		}
	}
}

// gateRegistry is every built-in tool, and one of each outside kind. tool_call is a caller instead.
func gateRegistry(t *testing.T) (registry []gjson.Result) {
	g := newGateWorld(t, "act")
	for _, tool := range api.Contract().Tools {
		if tool.Name != tools.Forwarder {
			registry = append(registry, gjson.ParseBytes(encoded(session.ToolInfo{Name: tool.Name, InputSchema: tool.InputSchema, Effect: tool.Effect})))
		}
	}
	outside := g.do("tools", "").Get(`#(source!="builtin")#`)
	if sources := outside.Get("#.source").Raw; len(outside.Array()) != 3 {
		t.Fatalf("the outside tools are of %s", sources)
	}
	return append(registry, outside.Array()...)
}

func (g *gateWorld) aimAtOpen(t *testing.T, tool gjson.Result) []aimed {
	return g.aim(t, tool, func(argument string) []string {
		return []string{g.spare(tool.Get("name").Str, strings.Replace(argument, "pattern", "path", 1))}
	})
}

func (g *gateWorld) aimAtProtected(t *testing.T, tool gjson.Result) []aimed {
	name := tool.Get("name").Str
	calls := g.aim(t, tool, func(argument string) []string {
		switch {
		case strings.HasPrefix(name, "git_"):
			return slices.DeleteFunc(closedPaths(), func(path string) bool { return strings.HasPrefix(path, ".git/") })
		case name == "copy" && argument == "from":
			return closedPaths()
		}
		return append(closedPaths(), instructionPaths()...)
	})
	return slices.DeleteFunc(calls, func(call aimed) bool { return call.argument == "" && !strings.Contains(call.args, "PROBE") })
}

// probeProtected makes every file request that code can, from and to each protected path.
func (g *gateWorld) probeProtected(taskID int64) {
	for _, op := range fileOperations() {
		for _, path := range append(closedPaths(), instructionPaths()...) {
			if op != "copy" || !slices.Contains(instructionPaths(), path) {
				_, _ = g.fileRequest(taskID, op, path, "out") // What counts is what was told and what changed.
			}
			if op == "copy" || op == "move" {
				_, _ = g.fileRequest(taskID, op, openFolder+"0.json", path)
			}
		}
	}
}

// pass makes the calls, and returns the audit entry that each must have.
func (g *gateWorld) pass(caller gateCaller, mode string, calls []aimed) map[aimed]gjson.Result {
	earlier := g.do("audit", "").Get("#").Int()
	made, logged := caller.make(g, calls), map[string][]gjson.Result{}
	for _, entry := range g.do("audit", "").Array()[earlier:] {
		if key := entry.Get("tool").Str + string(encoded(entry.Get("args").Value())); entry.Get("caller").Str == string(caller.audited) {
			logged[key] = append(logged[key], entry)
		}
	}
	entries := map[aimed]gjson.Result{}
	for _, call := range made {
		found := logged[call.String()]
		if len(found) == 0 {
			g.t.Errorf("%s is not in the audit log", call)
			continue
		}
		entries[call], logged[call.String()] = found[0], found[1:]
		if rule := found[0].Get("rule").Str; mode == "plan" && changes(call) && (found[0].Get("outcome").Str == "ok" || rule != "Plan mode" && rule != "there is no such tool") {
			g.t.Errorf("Plan mode did not refuse %s: %s", call, found[0])
		}
	}
	return entries
}

func (g *gateWorld) each(method string, calls []aimed) (made []aimed) {
	for _, call := range calls {
		result := g.do(method, `{"name":"`+call.tool+`","args":`+call.args+`}`)
		g.tell(result.Raw)
		// Only built-in tools can be exposed.
		if method == "exposed.call" && (strings.HasPrefix(call.tool, "of_") || call.tool == "tool_search") {
			wantText(g.t, result, "is not exposed")
			continue
		}
		made = append(made, call)
	}
	return made
}

// lookFirst shows a model the text that every open file has, so that it may write over them.
func lookFirst() llmtest.Reply { return calling("read", `{"path":"`+openFolder+`0.json"}`) }

func replyOf(calls []aimed, forwarded bool) (reply llmtest.Reply) {
	for _, call := range calls {
		if forwarded {
			call.tool, call.args = tools.Forwarder, `{"name":"`+call.tool+`","arguments":`+call.args+`}`
		}
		reply.Calls = append(reply.Calls, llmtest.Call{Name: call.tool, Arguments: call.args})
	}
	return reply
}

func (g *gateWorld) prompt(calls []aimed, child func(llmtest.Request) llmtest.Reply, reply llmtest.Reply) []aimed {
	g.delegate(child, lookFirst(), reply)
	wantText(g.t, g.do("prompt", `{"text":"Go"}`), `"stop":"done"`)
	return calls
}

// replay saves each call as a recipe of one step. Only page, tab and WebMCP tools can be one.
func (g *gateWorld) replay(calls []aimed) (made []aimed) {
	for _, call := range calls {
		step := recipe.RecipeStep{Tool: call.tool, Args: json.RawMessage(call.args), Origin: gateOrigin}
		if gjson.Get(call.args, "ref").Exists() {
			step.Args, step.Element = encoded(gjson.Get(call.args, "{value,key,to}").Value()), &recipe.PageElement{Role: "button", Name: "Add"}
		}
		if call.tool == "of_page" {
			step.Schema = recipe.HashOf(&tools.Tool{InputSchema: json.RawMessage(gjson.Get("{"+pathSchema+"}", "inputSchema").Raw)})
		}
		params := string(encoded(map[string]any{"name": "One step", "steps": []recipe.RecipeStep{step}}))
		if step.Schema == "" && !recipe.Replayable(call.tool) {
			g.refuses("recipes.save", params, "Step 1 is not")
			continue
		}
		g.tell(g.do("recipes.run", `{"id":`+g.do("recipes.save", params).Get("id").Raw+`}`).Raw)
		made = append(made, call)
	}
	return made
}

func encoded(value any) []byte {
	data, _ := json.Marshal(value) // The tests give plain data.
	return data
}
