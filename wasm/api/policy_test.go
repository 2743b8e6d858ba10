package api_test

import (
	"testing"
)

func TestARuleForAToolUnderAnotherNameDeniesIt(t *testing.T) {
	for _, name := range []string{"read_file", "readFile", "Read", "view", "read_text_file", "write, read", "{read,write}", "read|write", " read ", "files"} {
		p := newPage(t, map[string]string{"a.txt": "a"})
		p.do("create", `{"policy":[{"action":"deny","tool":"`+name+`"}]}`)
		if p.call("read", `{"path":"a.txt"}`).Get("error.code").Str != "denied" || !p.call("history", `{}`).Get("ok").Bool() {
			t.Errorf("%q does not deny read, or denies history too", name)
		}
	}
	p := newPage(t, map[string]string{"a.txt": "a"})
	p.do("create", `{"tools":[{"id":1,"name":"read_file"}],"policy":[{"action":"deny","tool":"read_file"}]}`)
	wantOutcome(t, p.call("read", `{"path":"a.txt"}`), "")
	wantOutcome(t, p.call("read_file", `{}`), "denied")
}

func TestARuleThatCannotMatchIsRefusedUnlessItWasStored(t *testing.T) {
	for fields, cause := range map[string]string{
		`"path":"!src/**"`:                        "cannot leave files out",
		`"path":".*\\.ts$"`:                       "regular expression",
		`"path":"*.(ts|md)"`:                      "regular expression",
		`"path":"/home/ann/shop/src"`:             "a place on the computer",
		`"path":"C:\\shop\\src"`:                  "a place on the computer",
		`"path":" , "`:                            "no name",
		`"path":"a, ../b"`:                        "not a valid glob",
		`"tool":"git_.*"`:                         `write "git_*"`,
		`"tool":"wirte"`:                          `write "write"`,
		`"tool":"read, git_comit"`:                `write "git_commit"`,
		`"tool":"web_fetch","effect":"act"`:       "never has the effect",
		`"tool":"upload","path":"a"`:              "no tool that touches files",
		`"path":"a","origin":"https://a.example"`: "cannot stand beside origin",
		`"origin":"https://a.example/admin"`:      "not an origin",
		`"from":"https://a.example/inbox"`:        "not an origin",
	} {
		rules := `[{"action":"deny",` + fields + `}]`
		newPage(t, nil).refuses("create", `{"policy":`+rules+`}`, cause)
		p := newPage(t, nil)
		p.do("create", `{"policy":[]}`)
		p.refuses("policy.set", `{"rules":`+rules+`}`, cause)
		p = newPage(t, nil)
		p.do("create", `{"storedPolicy":true,"policy":`+rules+`}`)
		p.refuses("checkOptions", `{"policy":`+rules+`}`, cause)
		if p.do("policy.explain", `{"rules":`+rules+`}`).Get("0.problem.mistake").Str == "" {
			t.Errorf("%s is explained without its problem", fields)
		}
	}
	newPage(t, nil).do("create", `{"policy":[{"action":"ask","tool":"checkout"},{"action":"deny","tool":"run_js","effect":"write"},{"action":"deny","tool":"git_*","path":"app/(auth)/[id]"}]}`)
}

func TestExplainShowsWhatARuleMatches(t *testing.T) {
	p := newPage(t, map[string]string{"a.ts": "", "src/b.md": "", "src/.env": "", "c.js": "", ".gitignore": ".env"})
	p.do("create", `{}`)
	got := p.do("policy.explain", `{"rules":[{"action":"deny","tool":"read_file","path":"*.ts, *.md"},{"action":"allow","path":"src/**"},{"action":"allow","path":"src/.env"},{"action":"deny","tool":"pay"}]}`).Raw
	want := `[{"tools":["read"],"paths":["**/*.ts","**/*.md"],"files":2,"examples":["a.ts","src/b.md"]},{"paths":["src/**"],"files":1,"examples":["src/b.md"]},` +
		`{"paths":["src/.env"],"files":1,"examples":["src/.env"],"opens":["src/.env"]},{"tools":[],"files":0}]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNewRulesHoldAtOnce(t *testing.T) {
	p := newPage(t, map[string]string{"a.txt": "a"})
	p.do("create", `{}`)
	p.do("policy.set", `{"rules":[{"action":"deny","path":"a.txt"}]}`)
	p.refuses("policy.set", `{}`, "missing")
	wantOutcome(t, p.call("read", `{"path":"a.txt"}`), "denied")
	p.do("policy.set", `{"rules":[]}`)
	wantOutcome(t, p.call("read", `{"path":"a.txt"}`), "")
}
