package api_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func (p *page) stages(want string) {
	p.t.Helper()
	if got := p.do("changes.list", `{}`).Get("#.path").Raw; got != want {
		p.t.Errorf("staged are %s, want %s", got, want)
	}
}

// undoLast takes back the newest snapshot, which must be a discard.
func (p *page) undoLast() {
	p.t.Helper()
	last := p.do("history.list", `{}`).Get("0")
	if last.Get("action").Str != "discard" {
		p.t.Fatalf("the newest snapshot is %s", last)
	}
	if result := p.do("history.undo", `{"id":`+last.Get("id").Raw+`}`); result.Get("applied").Raw != last.Get("paths").Raw {
		p.t.Fatalf("undoing %s gave %s", last, result)
	}
}

func TestAnUploadCanAlwaysBeHadBack(t *testing.T) {
	const upload, rows = "assets://a.csv", "id,sum\n1,2\n"
	for tool, args := range map[string]string{
		"write":   `{"path":"assets://a.csv","content":"x"}`,
		"edit":    `{"path":"assets://a.csv","old_text":"1,2","new_text":""}`,
		"replace": `{"path":"assets://","query":"sum","replacement":"n"}`,
		"patch":   `{"patch":"--- assets://a.csv\n+++ assets://a.csv\n@@ -2 +2 @@\n-1,2\n+3,4\n"}`,
		"delete":  `{"path":"assets://a.csv"}`,
	} {
		t.Run(tool, func(t *testing.T) {
			p := newPage(t, map[string]string{upload: rows}).open("c")
			if result := p.call(tool, args); !result.Get("ok").Bool() {
				t.Fatal(result)
			}
			changed := p.call("read", `{"path":"`+upload+`"}`).Raw
			p = newTab(t, p.Workspace).open("later")
			p.undoLast()
			p.shows(upload, rows)
			p.undoLast()
			if again := p.call("read", `{"path":"`+upload+`"}`).Raw; again != changed {
				t.Errorf("the redo gave %s, want %s", again, changed)
			}
			first := p.call("history", `{"path":"`+upload+`"}`).Get("data.snapshots.@reverse.0.id").Str
			p.succeeds(use("restore", "id", first))
			p.shows(upload, rows)
		})
	}
}

func TestAMovedUploadOutlivesARejection(t *testing.T) {
	p := newPage(t, map[string]string{"assets://a.csv": "1"}).open("c")
	if result := p.succeeds(use("move", "from", "assets://a.csv", "to", "data/a.csv")); !strings.Contains(result, "upload stays") {
		t.Error(result)
	}
	p.stages(`["data/a.csv"]`)
	p.do("changes.reject", `{}`)
	p.shows("assets://a.csv", "1")
}

func TestAFailedCallLeavesNoDiscard(t *testing.T) {
	p := newPage(t, map[string]string{"assets://a": "1\n", "d/x": ""}).open("c")
	patch := `--- assets://a\n+++ assets://a\n@@ -1 +1 @@\n-1\n+2\n--- /dev/null\n+++ b/d/x/y\n@@ -0,0 +1 @@\n+2\n`
	if result := p.call("patch", `{"patch":"`+patch+`"}`); result.Get("ok").Bool() {
		t.Fatal(result)
	}
	p.shows("assets://a", "1\n")
	if history := p.do("history.list", `{}`).Raw; history != "[]" {
		t.Error(history)
	}
}

func TestRestoringTheDiskDropsOnlyAConversationsOwnWork(t *testing.T) {
	mine := newPage(t, map[string]string{"a.txt": poem, "both.txt": poem, "old.txt": "old"}).open("mine")
	theirs := newTab(t, mine.Workspace).open("theirs")
	theirs.call("write", `{"path":"theirs.txt","content":"theirs"}`)
	theirs.call("write", `{"path":"draft.txt","content":"draft"}`)
	theirs.call("edit", `{"path":"both.txt","old_text":"one","new_text":"1"}`)
	mine.succeeds(use("edit", "path", "both.txt", "old_text", "five", "new_text", "5"), use("move", "from", "draft.txt", "to", "final.txt"),
		use("edit", "path", "a.txt", "old_text", "one", "new_text", "1"), use("move", "from", "old.txt", "to", "d/new.txt"))

	result := mine.succeeds(use("restore", "id", "disk", "path", "."))
	if got := gjson.Get(result, "[data.paths,data.left.paths]").Raw; got != `[["a.txt","d/new.txt"],["both.txt","final.txt","theirs.txt"]]` {
		t.Errorf("got %s", result)
	}
	mine.conflicts("not yours alone", use("restore", "id", "disk", "path", "theirs.txt"))
	if result := mine.call("restore", `{"id":"disk","path":"."}`); result.Get("error.code").Str != "conflict" {
		t.Errorf("the host got %s", result)
	}

	mine.save("a.txt", poem+"six\n")
	theirs.undoLast()
	mine.stages(`["a.txt","both.txt","d/new.txt","final.txt","theirs.txt"]`)
	mine.shows("a.txt", "1"+poem[3:]+"six\n")
	if from := mine.do("changes.list", `{}`).Get("2.from").Str; from != "old.txt" {
		t.Errorf("the move came back from %q", from)
	}

	mine.succeeds(use("restore", "id", "disk", "path", "both.txt"))
	mine.undoLast()
	mine.shows("both.txt", "1\ntwo\nthree\nfour\n5\n")
}

func TestStagedWorkThatACallDestroysCanBeHadBack(t *testing.T) {
	p := poemPage(t)
	p.call("write", `{"path":"d/new.txt","content":"first"}`)
	p.call("write", `{"path":"d/new.txt","content":"an hour's work"}`)
	p.call("move", `{"from":"empty","to":"d/empty"}`)
	if history := p.do("history.list", `{}`).Raw; history != "[]" {
		t.Errorf("rewriting its own file left %s", history)
	}
	p.call("delete", `{"path":"d"}`)
	p.undoLast()
	p.shows("d/new.txt", "an hour's work")

	newTab(t, p.Workspace).open("other").call("write", `{"path":"d/new.txt","content":"mine now"}`)
	p.undoLast()
	p.shows("d/new.txt", "an hour's work")

	p.call("edit", `{"path":"a.txt","old_text":"one","new_text":"1"}`)
	p.do("changes.accept", `{}`)
	p.call("edit", `{"path":"a.txt","old_text":"five","new_text":"5"}`)
	p.call("restore", `{"id":`+p.do("history.list", `{}`).Get("0.id").Raw+`,"path":"a.txt"}`)
	p.shows("a.txt", poem)
	p.undoLast()
	p.shows("a.txt", "1\ntwo\nthree\nfour\n5\n")
}
