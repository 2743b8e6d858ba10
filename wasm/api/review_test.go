package api_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func (p *page) modelHears(parts ...string) {
	p.t.Helper()
	p.chat("go on", "ok")
	for _, part := range parts {
		if !p.model.Last().Contains(part) {
			p.t.Errorf("the model was not told %q", part)
		}
	}
}

func TestTheModelLearnsOfRejectionsAndUndos(t *testing.T) {
	gap := strings.Repeat(`-\n`, 9)
	p := newPage(t, map[string]string{"a": "one\n" + strings.Repeat("-\n", 9) + "two\n"})
	p.do("create", `{`+withModel+`}`)
	p.call("write", `{"path":"a","content":"uno\n`+gap+`dos\n"}`)
	p.refuses("changes.reject", `{"selection":[{"path":"a","revision":"old"}]}`, "no longer")
	p.refuses("changes.reject", `{"selection":[{"path":"a","hunks":[2]}]}`, "no hunk 2")
	p.do("changes.reject", `{"selection":[{"path":"a","hunks":[1],"comment":"Keep two."}],"comment":"Less Spanish."}`)
	p.modelHears("+dos", "Keep two.", "Less Spanish.", "still staged")
	if p.model.Last().Contains("+uno") {
		t.Error("a hunk that is still staged was reported as rejected")
	}

	p.do("changes.accept", `{}`)
	id := p.do("history.list", "").Get("0.id").Str
	if got := p.call("history", `{"path":"a"}`).Get("data.snapshots.0.id").Str; got != id {
		t.Errorf("the history tool lists %q, not %q", got, id)
	}
	p.refuses("history.undo", `{"id":"nope"}`, "no such snapshot")
	p.do("history.undo", `{"id":"`+id+`"}`)
	p.modelHears("undid snapshot " + id)
	if got := p.call("read", `{"path":"a"}`).Get("data.text").Str; !strings.Contains(got, "one") {
		t.Errorf("after the undo the file holds %q", got)
	}
}

func TestTheModelCanWorkItsWayOutOfAConflict(t *testing.T) {
	p := newPage(t, map[string]string{"a": "base\n"})
	p.do("create", `{}`)
	p.call("write", `{"path":"a","content":"staged\n"}`)
	if err := p.Config.Workspace.WriteFile("a", []byte("from outside\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := p.call("diff", `{}`).Get("data.text").Str; !strings.Contains(got, "+from outside") || !strings.Contains(got, "+staged") {
		t.Errorf("diff shows %q", got)
	}
	p.call("restore", `{"id":"disk","path":"a"}`)
	p.call("edit", `{"path":"a","old_text":"outside","new_text":"both"}`)
	if got := p.do("changes.accept", `{}`).Raw; got != `{"applied":["a"],"conflicts":[]}` {
		t.Error(got)
	}
}

func TestACommentOnAGuardedFileReachesTheModelWithoutItsLines(t *testing.T) {
	p := newPage(t, map[string]string{"private/a": "OLD LINE\n"})
	p.answers["approve"] = func(gjson.Result) string { return "true" }
	p.do("create", `{`+withModel+`,"approve":true,"policy":[{"path":"private/**","action":"ask"}]}`)
	p.call("write", `{"path":"private/a","content":"new\n"}`)
	p.do("changes.reject", `{"selection":[{"path":"private/a","comment":"Keep the old port."}]}`)
	p.modelHears("Keep the old port.")
	wantInRequest(t, p.model.Last(), map[string]bool{"OLD LINE": false, "private/a": false})
}

func TestAMergeByHandStartsFromBothSides(t *testing.T) {
	const want = "<<<<<<< mine\nmine\n=======\nagent\n>>>>>>> agent\n"
	p := newPage(t, map[string]string{"edited": "base\r\n"})
	p.do("create", `{}`)
	for name, onDisk := range map[string]string{"edited": "mine\r\n", "created": "mine\n", "binary": "\x00\x01"} {
		p.call("write", `{"path":"`+name+`","content":"agent\n"}`)
		if err := p.Config.Workspace.WriteFile(name, []byte(onDisk), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{`{"path":"edited"}`, `{"path":"created"}`} {
		got := p.do("changes.withMarkers", file)
		if got.Get("text").Str != want || got.Get("disk").Raw != p.do("files.read", file).Raw {
			t.Errorf("%s gives %s", file, got.Raw)
		}
	}
	p.refuses("changes.withMarkers", `{"path":"binary"}`, "not text")
	if !p.do("changes.hasMarkers", `{"text":"ours\n>>>>>>> agent\n"}`).Bool() || p.do("changes.hasMarkers", `{"text":"ours\n"}`).Bool() {
		t.Error("a marker that is left is not told from none")
	}
}
