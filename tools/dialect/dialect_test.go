package dialect_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/tools"
)

// accept returns the arguments that a tool would run with, or the error. One without a schema is built in.
func accept(name, schema, args string, caller tools.Caller) string {
	tool := tools.New[struct{}, any](tools.Tool{Name: name, Toolset: "built-in"}, nil)
	if schema != "" {
		tool.Toolset, tool.Args, tool.InputSchema = "", nil, json.RawMessage(schema)
	}
	if name == "edit" {
		tool.Batch = "edits"
	}
	if err := tools.NewRegistry().Add(tool); err != nil {
		return err.Error()
	}
	accepted, err := tool.Accept(tools.Invocation{Args: json.RawMessage(args), Caller: caller})
	if err != nil {
		return "! " + err.Error()
	}
	return string(accepted)
}

// check takes "! words" for an error that holds those words.
func check(t *testing.T, given, got, want string) {
	t.Helper()
	if words, fails := strings.CutPrefix(want, "! "); got != want && (!fails || got[0] != '!' || !strings.Contains(got, words)) {
		t.Errorf("%s gave %s, want %s", given, got, want)
	}
}

func TestOtherAgentsArguments(t *testing.T) {
	const edited = `{"new_text":"","old_text":"x","path":"a"}`
	for _, c := range [][3]string{
		{"read", `{"file_path":"a","offset":"","limit":null}`, `{"path":"a"}`},
		{"read", `{"command":"view","path":"a","view_range":[3,5]}`, `{"limit":3,"offset":3,"path":"a"}`},
		{"read", `{"target_file":"a","start_line":2,"end_line":-1,"explanation":"x"}`, `{"offset":2,"path":"a"}`},
		{"read", `{"path":"a","start_line":5,"end_line":2}`, "! no range"},
		{"read", `{"path":"a","filePath":"b"}`, "! different values"},
		{"read", `{"path":"a","filePath":"a","file":""}`, `{"path":"a"}`},
		{"write", `{"parameters":{"filePath":"a","file_text":"","line_ends":""}}`, `{"content":"","path":"a"}`},
		{"write", `{"path":"a","content":"","contents":"x"}`, "! different values"},
		{"write", `{"path":"a","content":null}`, "! content is missing"},
		{"write", `{"path":"a","content":"x","append":true}`, "! append is not allowed"},
		{"edit", `{"file_path":"a","old_string":"x","new_string":"","replace_all":"true"}`, `{"all":true,` + edited[1:]},
		{"edit", `{"command":"str_replace","path":"a","old_str":"x","new_str":"","edits":[]}`, edited},
		{"edit", `{"path":"a","edits":[{"oldText":"x","newText":""}]}`, edited},
		{"edit", `{"path":"a","edits":[{"oldText":"x","newText":""},{"old_string":"x","new_string":""}]}`, `{"edits":[` + edited + "," + edited + `]}`},
		{"edit", `{"path":"a","edits":[{"path":"b","oldText":"x","newText":""}]}`, "! different values"},
		{"edit", `{"path":"a","old_string":"x","new_string":"y","expected_replacements":2}`, "! not allowed"},
		{"search", `{"pattern":"a|b","include":"*.go","-i":true,"-n":true,"head_limit":0}`, `{"glob":"*.go","ignore_case":true,"query":"a|b","regex":true}`},
		{"search", `{"pattern":"a(","literal":true,"case_sensitive":false}`, `{"ignore_case":true,"query":"a(","regex":false}`},
		{"search", `{"regex":"a+","file_pattern":["*.ts"]}`, `{"glob":"*.ts","query":"a+","regex":true}`},
		{"search", `{"query":"a","pattern":"*.go"}`, "! different values"},
		{"replace", `{"pattern":"a.b","replacement":""}`, "! set regex"},
		{"replace", `{"file_path":"a","old_string":"x","new_string":"y"}`, "! belongs to edit"},
		{"patch", `{"input":"{}"}`, "! patch is missing"},
		{"patch", `{"input":"*** Begin Patch"}`, `{"patch":"*** Begin Patch"}`},
		{"move", `{"source":"a","destination":"b"}`, `{"from":"a","to":"b"}`},
		{"run_js", `{"code":"1","timeout":0}`, `{"code":"1"}`},
		{"page_scroll", `{"direction":"Up"}`, `{"to":"up"}`},
		{"page_drag", `{"startElement":"Card","startRef":"a","endRef":"b"}`, `{"ref":"a","to":"b"}`},
		{"page_press", `{"keys":"Enter","uid":"a"}`, `{"key":"Enter","ref":"a"}`},
		{"page_fill", `{"ref":"a","text":"","submit":false}`, `{"ref":"a","value":""}`},
		{"page_fill", `{"ref":"a","text":"x","submit":true}`, "! not allowed"},
		{"page_fill", `{"elements":[{"ref":"a","value":1.50}]}`, `{"fields":[{"ref":"a","value":1.50}]}`},
		{"git_commit", `{"message":"m","paths":[]}`, `{"message":"m"}`},
		{"todo", `{"todos":[{"content":"a","status":"in_progress","activeForm":"b"}]}`, `{"todos":[{"status":"doing","text":"a"}]}`},
		{"todo", `{"todos":[]}`, `{"todos":[]}`},
		{"tool_call", `{"tool":"x","input":"{\"id\":9007199254740993}"}`, `{"arguments":{"id":9007199254740993},"name":"x"}`},
		{"tool_call", `{"name":"x","description":""}`, `{"arguments":{"description":""},"name":"x"}`},
		{"tool_call", `{"arguments":{"name":"x","arguments":{}}}`, `{"arguments":{},"name":"x"}`},
		{"tool_call", `{"name":"x","arguments":""}`, `{"name":"x"}`},
	} {
		check(t, c[1], accept(c[0], "", c[1], tools.ByModel), c[2])
	}
	check(t, "the host's call", accept("read", "", `{"file_path":"a"}`, tools.ByHost), "! file_path")
}

const booking = `{"type":"object","properties":{"dueDate":{"type":"string"},"path":{"type":"string"},"seats":{"type":"integer"},
	"page":{"type":"integer","minimum":1},"note":{"type":["string","null"]},"level":{"enum":[1,2]},
	"id":{"anyOf":[{"type":"integer"},{"type":"string"}]},"ids":{"anyOf":[{"type":"integer"},{"type":"array","items":{"type":"integer"}}]},
	"pay":{"oneOf":[{"$ref":"#/$defs/card"},{"type":"object","properties":{"kind":{"const":"cash"}},"required":["kind"]}]},
	"stock":{"type":"object","additionalProperties":{"type":"integer"}},"pair":{"prefixItems":[{"type":"integer"},{"type":"boolean"}]},
	"both":{"allOf":[{"properties":{"userId":{"type":"integer"}}},{"properties":{"user_id":{"type":"string"}}}]}},
	"$defs":{"card":{"type":"object","properties":{"kind":{"const":"card"},"lastFour":{"type":"string","minLength":4}},"required":["kind"]}}}`

func TestAnOutsideToolsArguments(t *testing.T) {
	for given, want := range map[string]string{
		`{"due_date":"x"}`:                                `{"dueDate":"x"}`,
		`{"due_date":"x","dueDate":"y"}`:                  "! different values",
		`{"arguments":{"seats":"2"}}`:                     `{"seats":2}`,
		`{"page":0,"level":""}`:                           `{}`,
		`{"level":"2"}`:                                   `{"level":2}`,
		`{"dueDate":12345678901234567890}`:                `{"dueDate":"12345678901234567890"}`,
		`{"pay":{"kind":"CARD","last_four":1234}}`:        `{"pay":{"kind":"card","lastFour":"1234"}}`,
		`{"pay":"{\"kind\":\"card\",\"lastFour\":\"\"}"}`: `{"pay":{"kind":"card"}}`,
		`{"stock":{"a":"1"},"pair":["1","true"]}`:         `{"pair":[1,true],"stock":{"a":1}}`,
		`{"ids":"[1,2]"}`:                                 `{"ids":[1,2]}`,
		`{"ids":"1"}`:                                     "! ids",
		`{"stock":{"a":""}}`:                              "! stock.a",
	} {
		check(t, given, accept("read", booking, given, tools.ByModel), want)
	}
}

func TestValidArgumentsAreLeftAsTheyAre(t *testing.T) {
	members := []string{`"both":{"userId":1,"user_id":"2"}`, `"dueDate":""`, `"file_path":"a"`, `"id":"7"`, `"ids":[]`, `"note":null`,
		`"pay":{"kind":"cash"}`, `"seats":0`, `"stock":{"A":0,"a":9007199254740993}`}
	rapid.Check(t, func(t *rapid.T) {
		given := "{" + strings.Join(slices.DeleteFunc(slices.Clone(members), func(string) bool { return rapid.Bool().Draw(t, "drop") }), ",") + "}"
		if got := accept("read", booking, given, tools.ByModel); got != given {
			t.Fatalf("%s became %s", given, got)
		}
	})
}
