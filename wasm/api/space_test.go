package api_test

import (
	"strings"
	"testing"
)

func TestClearingFreesOneKindAndKeepsTheRest(t *testing.T) {
	p := newPage(t, nil)
	p.do("create", `{}`)
	write := func(path string, size int) {
		t.Helper()
		if result := p.call("write", `{"path":"`+path+`","content":"`+strings.Repeat("x", size)+`"}`); !result.Get("ok").Bool() {
			t.Fatal(result)
		}
	}
	write("accepted.txt", 5000)
	write("twin.txt", 7000)
	p.do("changes.accept", `{}`)
	write("staged.txt", 7000) // Its content is also a snapshot's.
	write("agent://notes/a.md", 30)
	write("assets://a.csv", 40)
	p.do("instructions.set", `{"name":"memory","text":"12345"}`)
	p.do("ownSkills.set", `{"name":"a","text":"123"}`)

	use := p.do("storage.use", `{}`)
	if got := use.Get("[files,assets,scratch,instructions]").Raw; got != "[0,40,30,8]" ||
		use.Get("staged").Int()/1000 != 7 || use.Get("history").Int()/1000 != 5 {
		t.Fatal(use)
	}
	for _, kind := range []string{"history", "audit", "assets", "scratch"} {
		p.do("storage.clear", `{"kind":"`+kind+`"}`)
		after := p.do("storage.use", `{}`)
		for name, before := range use.Map() {
			if now := after.Get(name).Int(); name == kind && (now != 0 || before.Int() == 0) || name != kind && now != before.Int() {
				t.Errorf("clearing %s took %s from %s to %d", kind, name, before, now)
			}
		}
		use = after
	}
	p.refuses("storage.clear", `{"kind":"staged"}`, "cannot be cleared")
	if got := p.do("changes.accept", `{}`).Get("applied").Raw; got != `["staged.txt"]` {
		t.Errorf("accepted %s", got)
	}
}

func TestOwnSkills(t *testing.T) {
	p := newPage(t, nil)
	p.do("create", `{}`)
	p.do("instructions.set", `{"name":"memory","text":"kept"}`)
	p.do("ownSkills.set", `{"name":"notes","text":"---\nname: notes\ndescription: Takes notes.\n---\n","create":true}`)
	p.refuses("ownSkills.set", `{"name":"notes","text":"other","create":true}`, "exists already")
	p.refuses("ownSkills.set", `{"name":"notes"}`, "empty")
	for _, name := range []string{"", ".", "..", "../memory.md", "a/b", "a/../notes", ".hidden"} {
		p.refuses("ownSkills.delete", `{"name":"`+name+`"}`, "cannot name a skill")
	}
	if got := p.do("skills", `{}`).Get("#.description").Raw; got != `["Takes notes."]` {
		t.Errorf("the skills are %s", got)
	}
	p.do("ownSkills.set", `{"name":"notes","text":"new"}`)
	if got := p.do("ownSkills.get", `{"name":"notes"}`).Str; got != "new" {
		t.Errorf("the skill is %q", got)
	}
	p.do("ownSkills.delete", `{"name":"notes"}`)
	if skills, memory := p.do("skills", `{}`).Raw, p.do("instructions.get", `{"name":"memory"}`).Str; skills != "[]" || memory != "kept" {
		t.Errorf("left %s and %q", skills, memory)
	}
}

func TestCheckingOptionsAppliesNone(t *testing.T) {
	p := newPage(t, map[string]string{"a.txt": "a"})
	p.do("create", `{}`)
	for options, cause := range map[string]string{
		`{"policy":[{"action":"deny","path":"[a"}]}`: "policy[0]",
		`{"limits":{"turns":-1}}`:                    "negative",
		`{"mcp":[{"name":"a","url":"nowhere"}]}`:     "cannot be used",
		`{"plugins":[""]}`:                           "empty",
		`{"toolsets":["nothing"]}`:                   "no toolset",
	} {
		p.refuses("checkOptions", options, cause)
	}
	p.do("checkOptions", `{"policy":[{"action":"deny"}],"toolsets":["agent","code","git"],"mcp":[{"name":"a","url":"http://127.0.0.1:1"}]}`)
	if read := p.call("read", `{"path":"a.txt"}`); !read.Get("ok").Bool() || p.do("sources", `{}`).Raw != "[]" {
		t.Errorf("the check changed the agent: %s", read)
	}
}
