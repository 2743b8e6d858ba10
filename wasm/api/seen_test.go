package api_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/llm/llmtest"
)

// use is a model's call. Its arguments are pairs of a name and a value.
func use(tool string, pairs ...any) llmtest.Call {
	args := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i].(string)] = pairs[i+1]
	}
	encoded, _ := json.Marshal(args)
	return llmtest.Call{Name: tool, Arguments: string(encoded)}
}

// turn has the model make calls in one reply, and returns what it reads of the last.
func (p *page) turn(calls ...llmtest.Call) string {
	p.t.Helper()
	p.model.Reply(llmtest.Reply{Calls: calls}, llmtest.Reply{Text: "Done."})
	if result := p.do("prompt", `{"text":"Go on."}`); result.Get("stop").Str != "done" {
		p.t.Fatal(result)
	}
	messages := p.do("messages", `{}`).Array()
	return messages[len(messages)-2].Get("content.0.text").Str
}

func (p *page) succeeds(calls ...llmtest.Call) string {
	p.t.Helper()
	result := p.turn(calls...)
	if !gjson.Get(result, "ok").Bool() {
		p.t.Fatalf("%v: %s", calls, result)
	}
	return result
}

func (p *page) conflicts(says string, calls ...llmtest.Call) {
	p.t.Helper()
	before := p.do("changes.list", `{}`).Raw
	if result := p.turn(calls...); gjson.Get(result, "error.code").Str != "conflict" || !strings.Contains(result, says) {
		p.t.Fatalf("%v: %s, want a conflict that says %q", calls, result, says)
	}
	if after := p.do("changes.list", `{}`).Raw; after != before {
		p.t.Fatalf("a refused call staged %s", after)
	}
}

// save is the user's own edit, in another program.
func (p *page) save(name, content string) {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(content), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) remove(name string) {
	p.t.Helper()
	if err := os.Remove(filepath.Join(p.Dir, name)); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) shows(name, want string) {
	p.t.Helper()
	if got := p.call("read", `{"path":"`+name+`"}`); got.Get("data.text").Str != want {
		p.t.Errorf("%s reads as %s, want %q", name, got, want)
	}
}

func (p *page) open(conversation string) *page {
	p.do("create", `{`+withModel+`,"conversation":"`+conversation+`","toolsets":["files","history","agent"]}`)
	return p
}

const poem = "one\ntwo\nthree\nfour\nfive\n"

var readPoem, writePoem = use("read", "path", "a.txt"), use("write", "path", "a.txt", "content", "new\n")

func poemPage(t *testing.T) *page {
	return newPage(t, map[string]string{"a.txt": poem, "empty": ""}).open("c")
}

func TestAWriteNeedsTheWholeTextToHaveBeenSeen(t *testing.T) {
	p := poemPage(t)
	p.conflicts("you have not seen", writePoem)
	p.succeeds(use("read", "path", "a.txt", "limit", 2))
	p.succeeds(use("read", "path", "a.txt", "offset", 4))
	p.conflicts("offset 3 ", writePoem)
	p.conflicts("offset 3 ", use("read", "path", "a.txt", "offset", 3, "limit", 1), writePoem)
	p.succeeds(writePoem)
	p.succeeds(use("write", "path", "a.txt", "content", "newer\n"))
	p.succeeds(use("write", "path", "empty", "content", "x"), use("write", "path", "empty", "content", "y"))
	p.shows("a.txt", "newer\n")
}

func TestACutLineIsSeenOnlyToItsCut(t *testing.T) {
	p := newPage(t, map[string]string{"a.txt": strings.Repeat("word ", 10_000)}).open("c")
	column := gjson.Get(p.succeeds(readPoem), "data.nextColumn").Int()
	p.conflicts(fmt.Sprintf("offset 1 and column %d", column), writePoem)
	for column > 0 {
		column = gjson.Get(p.succeeds(use("read", "path", "a.txt", "column", column)), "data.nextColumn").Int()
	}
	p.succeeds(writePoem)
}

func TestAWriteOverAFileThatChangedSinceIsAConflict(t *testing.T) {
	p := poemPage(t)
	p.succeeds(readPoem)
	p.save("a.txt", poem+"six\n")
	p.conflicts("has changed since", writePoem)
	p.succeeds(use("edit", "path", "a.txt", "old_text", "one", "new_text", "1"))
	p.conflicts("has changed since", writePoem)
	p.succeeds(readPoem)
	p.save("a.txt", poem+"six\nseven\n")
	p.conflicts("has changed since", writePoem)

	p = poemPage(t)
	p.succeeds(readPoem)
	p.remove("a.txt")
	p.conflicts("deleted or moved", writePoem)
	p.succeeds(writePoem)
	p.do("changes.accept", `{}`)
	p.remove("a.txt")
	p.conflicts("deleted or moved", writePoem)
}

func TestAModelKnowsWhatItsOwnChangesMade(t *testing.T) {
	p := poemPage(t)
	p.succeeds(readPoem, use("edit", "path", "a.txt", "old_text", "one", "new_text", "1"))
	p.succeeds(use("replace", "query", "two", "replacement", "2"))
	p.succeeds(use("move", "from", "a.txt", "to", "d/b.txt"))
	p.succeeds(use("patch", "patch", "--- a/d/b.txt\n+++ b/d/b.txt\n@@ -3 +3 @@\n-three\n+3\n--- /dev/null\n+++ b/c.txt\n@@ -0,0 +1 @@\n+c\n"))
	p.succeeds(use("write", "path", "d/b.txt", "content", "b\n"))
	p.succeeds(use("write", "path", "c.txt", "content", "c2\n"))
	p.succeeds(writePoem)
	p.succeeds(use("delete", "path", "d"), use("write", "path", "d/b.txt", "content", "b2\n"))
	p.do("changes.reject", `{}`)
	p.succeeds(use("write", "path", "c.txt", "content", "c3\n"))
	p.succeeds(writePoem)
}

func TestWhatWasSeenOutlivesAReloadAndStaysWithItsConversation(t *testing.T) {
	p := poemPage(t)
	p.succeeds(use("ls"))
	before := p.do("messages", `{}`).Get("@reverse.0.id").Str
	p.succeeds(readPoem)
	fork := p.do("conversations.fork", `{"id":"c","at":"`+before+`"}`).Get("id").Str
	newTab(t, p.Workspace).open(fork).conflicts("you have not seen", writePoem)
	other := newTab(t, p.Workspace).open("other")
	other.conflicts("you have not seen", writePoem)
	other.succeeds(readPoem)

	newTab(t, p.Workspace).open("c").succeeds(writePoem)
	other.conflicts("has changed since", use("write", "path", "a.txt", "content", "other\n"))
	if result := other.call("write", `{"path":"a.txt","content":"host"}`); !result.Get("ok").Bool() {
		t.Errorf("the host's write failed: %s", result)
	}
}

func TestWhatCompactionHidesIsNoLongerSeen(t *testing.T) {
	p := poemPage(t)
	p.succeeds(readPoem)
	p.model.Reply(llmtest.Reply{Text: "The user wants a poem changed."})
	p.do("prompt", `{"text":"/compact"}`)
	p.conflicts("you have not seen", writePoem)
}

func TestAStagedFileReadsAsMergedWithTheDisk(t *testing.T) {
	p := poemPage(t)
	p.call("edit", `{"path":"a.txt","old_text":"one","new_text":"1"}`)
	p.call("search", `{"query":"six"}`)
	p.save("a.txt", poem+"six\n")
	p.shows("a.txt", "1\ntwo\nthree\nfour\nfive\nsix\n")
	if found := p.call("search", `{"query":"six"}`); found.Get("data.total").Int() != 1 {
		t.Errorf("search: %s", found)
	}
	// Looking changes nothing, so a switch of branch and back leaves the change as it was.
	p.save("a.txt", poem)
	p.shows("a.txt", "1\ntwo\nthree\nfour\nfive\n")

	p.call("move", `{"from":"a.txt","to":"b.txt"}`)
	p.save("a.txt", poem+"seven\n")
	p.call("replace", `{"query":"seven","replacement":"7"}`)
	p.do("changes.accept", `{}`)
	if data, _ := os.ReadFile(filepath.Join(p.Dir, "b.txt")); string(data) != "1\ntwo\nthree\nfour\nfive\n7\n" {
		t.Errorf("the disk holds %q", data)
	}
}

func TestToolsReportAStagedFileThatDoesNotMerge(t *testing.T) {
	p := poemPage(t)
	p.call("edit", `{"path":"a.txt","old_text":"one","new_text":"1"}`)
	p.save("a.txt", "uno"+poem[3:])
	for tool, args := range map[string]string{"read": `{"path":"a.txt"}`, "search": `{"query":"uno"}`, "replace": `{"query":"five","replacement":"5"}`} {
		if result := p.call(tool, args); result.Get("data.conflicts.0.path").Str != "a.txt" {
			t.Errorf("%s: %s", tool, result)
		}
	}
	if result := p.call("replace", `{"query":"uno","replacement":"x"}`); !strings.Contains(result.Get("error.message").Str, "a.txt is in conflict") {
		t.Errorf("replace: %s", result)
	}
	if result := p.call("read", `{"path":"empty"}`); result.Get("data.conflicts").Exists() {
		t.Errorf("read: %s", result)
	}
}

func TestASubagentSeesForItself(t *testing.T) {
	p := poemPage(t)
	p.succeeds(readPoem)
	task := calling("subagent", `{"task":"Write"}`)
	p.delegate(childSays(llmtest.Reply{Calls: []llmtest.Call{writePoem}}), task)
	p.do("prompt", `{"text":"Go"}`)
	p.shows("a.txt", poem)

	p.delegate(childSays(llmtest.Reply{Calls: []llmtest.Call{readPoem}}, llmtest.Reply{Calls: []llmtest.Call{writePoem}}), task)
	p.do("prompt", `{"text":"Go"}`)
	p.shows("a.txt", "new\n")
	p.conflicts("has changed since", use("write", "path", "a.txt", "content", "the parent's\n"))
}
