package api_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/vfs"
	"tabkeel/vfs/vfstest"
	"tabkeel/wasm/llm/llmtest"
)

// The page's tool stands for one site, and web_fetch of elsewhere for another.
const (
	withSites = withModel + `,"approve":true,"toolsets":["files","agent","web"],"tools":[{"id":1,"name":"orders","annotations":{"readOnlyHint":true}}]`
	elsewhere = `{"url":"https://b.example/?q=secret"}`
)

// onSites opens a conversation whose user gives every question the same answer. questions returns their from, since it was last called.
func onSites(t *testing.T, workspace *vfstest.Workspace, options, answer string) (p *page, questions func() string) {
	t.Helper()
	p = newTab(t, workspace)
	var asked []string
	p.answers["approve"] = func(request gjson.Result) string {
		asked = append(asked, request.Get("from").Raw)
		return answer
	}
	p.answers["execute"] = func(gjson.Result) string { return `"secret"` }
	p.answers["browser"] = func(gjson.Result) string { return `{"data":true}` }
	p.do("create", `{`+withSites+`,`+options+`}`)
	return p, func() string {
		defer func() { asked = nil }()
		return strings.Join(asked, " ")
	}
}

const fromApp = `["https://app.example"]`

func TestWhatWasReadGoesWhereTheConversationGoes(t *testing.T) {
	workspace := vfstest.New(t, nil)
	p, _ := onSites(t, workspace, `"conversation":"c"`, "false")
	p.delegate(childSays(), calling("orders", "{}"), llmtest.Reply{Text: "one"}, llmtest.Reply{Text: "two"})
	p.do("prompt", `{"text":"look"}`)
	p.do("prompt", `{"text":"again"}`)
	p.do("compact", `{}`)
	fork := p.do("conversations.fork", `{"id":"c"}`).Get("id").Str
	imported, failure := p.server.Handle(t.Context(), "conversations.import", []byte(`{}`), []byte(p.do("conversations.export", `{"id":"c"}`).Raw))
	if failure != nil {
		t.Fatal(string(failure))
	}
	for id, want := range map[string]string{"c": fromApp, fork: fromApp, gjson.GetBytes(imported, "id").Str: fromApp, "new": ""} {
		later, questions := onSites(t, workspace, `"web":{"browser":true},"conversation":"`+id+`"`, "false")
		result := later.call("web_fetch", elsewhere)
		if got := questions(); got != want || (result.Get("error.code").Str == "denied") != (want != "") {
			t.Errorf("conversation %s asked %q, and gave %s", id, got, result)
		}
	}
}

func TestSubagentsShareWhatWasReadBothWays(t *testing.T) {
	read, send, spawn := calling("orders", "{}"), calling("web_fetch", elsewhere), calling("subagent", `{"task":"work"}`)
	for name, replies := range map[string][]llmtest.Reply{"down": {send, read, spawn}, "up": {read, spawn, send}} {
		p, questions := onSites(t, vfstest.New(t, nil), `"web":{"browser":true}`, "false")
		p.delegate(childSays(replies[0]), replies[1:]...)
		p.do("prompt", `{"text":"go"}`)
		if got := questions(); got != fromApp {
			t.Errorf("%s: asked %q", name, got)
		}
	}
}

func TestPairsAreListedAndRevoked(t *testing.T) {
	p, questions := onSites(t, vfstest.New(t, nil), `"web":{"isolate":true}`, `"always"`)
	p.call("orders", "{}")
	p.call("web_fetch", elsewhere)
	p.do("pairs.revoke", `{"from":"https://b.example"}`)
	p.call("web_fetch", elsewhere)
	if got, pairs := questions(), p.do("pairs.list", "{}").Get("#.[from,to]").Raw; got != fromApp || pairs != `[["https://app.example","https://b.example"]]` {
		t.Errorf("asked %q, and stored %s", got, pairs)
	}
	p.do("pairs.revoke", `{"to":"https://b.example"}`)
	if p.call("web_fetch", elsewhere); questions() != fromApp {
		t.Error("a revoked pair still holds")
	}
}

func TestIsolationCanBeTurnedOff(t *testing.T) {
	p, questions := onSites(t, vfstest.New(t, nil), `"web":{"browser":true,"isolate":false}`, "false")
	p.call("orders", "{}")
	if result := p.call("web_fetch", elsewhere); questions() != "" || result.Get("error.code").Str == "denied" {
		t.Errorf("it asked: %s", result)
	}
}

func TestTheHostsSearchNeedsNoGrantButIsAFlow(t *testing.T) {
	p, _ := onSites(t, vfstest.New(t, nil), `"web":{"browser":true,"search":true}`, "")
	p.answers["browser"] = func(gjson.Result) string { return `{"data":false}` }
	var asked []string
	p.answers["approve"] = func(request gjson.Result) string {
		asked = append(asked, request.Get("[site,from]").Raw)
		return "true"
	}
	for range 2 {
		p.call("web_search", `{"query":"a"}`)
	}
	p.call("web_fetch", elsewhere)
	p.call("web_search", `{"query":"a"}`)
	if got := strings.Join(asked, " "); got != `[] [true,`+fromApp+`] [["https://b.example"]]` {
		t.Errorf("asked %s", got)
	}
}

func TestReadingACheckpointIsReadingItsSite(t *testing.T) {
	const folder = "web/https+a.example+8443"
	for tool, args := range map[string]string{
		"read":   `{"path":"agent://` + folder + `/1.md"}`,
		"search": `{"query":"secret","path":"agent://"}`,
		"copy":   `{"from":"agent://web","to":"pages"}`,
	} {
		workspace := vfstest.New(t, nil)
		if err := workspace.FS.View(t.Context(), nil).Apply(vfs.Edit{Path: vfs.Path{Store: vfs.Agent, Name: folder + "/1.md"}, Data: []byte("secret")}); err != nil {
			t.Fatal(err)
		}
		p, questions := onSites(t, workspace, `"web":{"browser":true}`, "false")
		result := p.call(tool, args)
		if p.call("web_fetch", elsewhere); questions() != `["https://a.example:8443"]` {
			t.Errorf("%s gave %s, and it did not count", tool, result)
		}
	}
}
