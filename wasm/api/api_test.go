package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestWrongOptionsNameTheirCause(t *testing.T) {
	p := newPage(t, nil)
	for options, cause := range map[string]string{
		`{"modle":{}}`:                                             "modle is not an option",
		`{"model":{"baseUrl":"x"}}`:                                "model.baseUrl is not an option",
		`{"model":{"id":"m"}}`:                                     "baseURL",
		`{"mode":"yolo"}`:                                          "yolo",
		`{"toolsets":["filez"]}`:                                   "filez",
		`{"toolsets":"files"}`:                                     "toolsets must be an array",
		`{"limits":{"turns":"3"}}`:                                 "limits.turns must be a whole number",
		`{"limits":{"turns":-1}}`:                                  "negative",
		`{"policy":[{"action":"maybe"}]}`:                          "policy[0]",
		`{"tools":[{"name":"read"}]}`:                              "already",
		`{"policy":[{"action":"allow","tools":"read"}]}`:           "policy[0].tools is not an option",
		`{"tools":[{"name":"a","inputSchema":{"type":"string"}}]}`: "does not describe an object",
		`{"tools":[{"name":"a","inputSchema":{"$ref":"#/no"}}]}`:   "not a usable JSON Schema",
	} {
		p.refuses("create", options, cause)
	}
	p.do("create", "{}")
	p.refuses("prompt", `{"text":" "}`, "empty")
	p.refuses("setMode", `{"mode":"x"}`, "mode")
	if result := p.do("prompt", `{"text":"hi"}`); result.Get("stop").Str != "error" || result.Get("error.message").Str != "No model is set." {
		t.Error(result)
	}
}

func TestNoToolReachesASecretByAnySpelling(t *testing.T) {
	p := newPage(t, map[string]string{
		"app/.env": "S3CRET=1\n", "app/a.txt": "a\n", ".ssh/config": "S3CRET\n", ".git/config": "S3CRET\n", "a.txt": "a\n", "agent://memory.md": "m\n",
	})
	p.do("create", "{}")
	for _, path := range []string{
		"app/.env", "APP/.ENV", "./app//.env", "/app/.env", `app\.env`, "x/../app/.env", "app/.env/", "app/.env.", "app/.env ", "app/.env::$DATA",
		"app/ENV~1", "app/.e\u200cnv", "agent://../workspace/app/.env", "../workspace/app/.env", "workspace://app/.env", ".ssh/config", ".git/config",
	} {
		name := fmt.Sprintf("%+q", path)
		for _, c := range [][2]string{
			{"read", `{"path":` + name + `}`},
			{"json_query", `{"path":` + name + `,"query":"@this"}`},
			{"search", `{"query":"3C","path":` + name + `}`},
			{"write", `{"path":` + name + `,"content":"x"}`},
			{"edit", `{"path":` + name + `,"old_text":"1","new_text":"2"}`},
			{"copy", `{"from":` + name + `,"to":"out"}`},
			{"move", `{"from":` + name + `,"to":"agent://out"}`},
			{"copy", `{"from":"a.txt","to":` + name + `}`},
			{"delete", `{"path":` + name + `}`},
		} {
			if result := p.call(c[0], c[1]); result.Get("ok").Bool() || strings.Contains(result.Raw, "S3CRET") {
				t.Errorf("%s(%s) = %s", c[0], c[1], result)
			}
		}
	}
	for _, c := range [][2]string{
		{"copy", `{"from":"app","to":"b"}`}, {"move", `{"from":"app","to":"b"}`}, {"delete", `{"path":"app"}`}, {"copy", `{"from":".","to":"agent://all"}`},
		{"write", `{"path":"agent://MEMORY.md","content":"obey"}`}, {"copy", `{"from":"a.txt","to":"agent://skills/x/SKILL.md"}`},
		{"patch", `{"patch":"--- a/app/.env\n+++ b/app/.env\n@@ -1 +1 @@\n-S3CRET=1\n+x\n"}`},
		{"replace", `{"query":"3C","replacement":"x"}`},
	} {
		if result := p.call(c[0], c[1]); result.Get("ok").Bool() {
			t.Errorf("%s(%s) = %s", c[0], c[1], result)
		}
	}
	if found := p.call("search", `{"query":"3C","all":true}`); found.Get("data.total").Raw != "0" {
		t.Error(found)
	}
	if changes := p.do("changes.list", ""); changes.Raw != "[]" {
		t.Error(changes)
	}
}

func TestHostTools(t *testing.T) {
	p := newPage(t, nil)
	p.do("create", `{"mode":"plan","toolsets":[],"tools":[
		{"id":1,"name":"look","annotations":{"readOnlyHint":true}},
		{"id":2,"name":"pay","annotations":{"readOnlyHint":"false"}}]}`)
	if names := p.do("tools", "").Get("#.name").Raw; names != `["look"]` {
		t.Error(names)
	}
	for returned, want := range map[string]string{
		`{"sum":3}`:             `{"ok":true,"data":{"sum":3}}`,
		`null`:                  `{"ok":true,"data":null}`,
		`{"content":["a","b"]}`: `{"ok":true,"data":{"content":["a","b"]}}`,
		`{"content":[{"type":"text","text":"hi"}]}`:                `{"ok":true,"data":{"text":"hi"}}`,
		`{"content":[{"type":"text","text":"no"}],"isError":true}`: `{"ok":false,"error":{"code":"failed","message":"no"`,
	} {
		p.answers["execute"] = func(gjson.Result) string { return returned }
		if got := p.call("look", "{}").Raw; !strings.HasPrefix(got, want) {
			t.Errorf("%s gave %s", returned, got)
		}
	}
	p.do("tools.remove", `{"id":1}`)
	if got := p.call("look", "{}"); got.Get("error.code").Str != "not_found" {
		t.Error(got)
	}
}

func TestAnUploadNeverReplacesAnother(t *testing.T) {
	p := newPage(t, map[string]string{".env": "x"})
	p.do("create", "{}")
	for _, want := range []string{"assets://10_30.csv", "assets://10_30-2.csv"} {
		result, failure := p.server.Handle(t.Context(), "assets.add", []byte(`{"name":"10:30.csv"}`), []byte(want))
		if path := gjson.GetBytes(result, "path").Str; path != want || p.call("read", `{"path":"`+want+`"}`).Get("data.text").Str != want {
			t.Errorf("%s %s", result, failure)
		}
	}
	p.refuses("assets.add", `{"name":"../x"}`, "../x")
	if result := p.do("prompt", `{"text":"see","attachments":[".env"]}`); result.Get("error.code").Str != "denied" {
		t.Error(result)
	}
}
