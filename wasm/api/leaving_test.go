package api_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/vfs"
	"tabkeel/vfs/vfstest"
	"tabkeel/wasm/llm/llmtest"
)

const fromFiles = `["workspace"]`

// surfer is a page with default isolation, whose user says yes to a site and no to sending it data.
type surfer struct {
	*page
	// pages has the answers of web.js that are not an empty page.
	pages map[string]string
	sent  []gjson.Result
	asked []gjson.Result
}

func newSurfer(t *testing.T, workspace *vfstest.Workspace, options string) *surfer {
	t.Helper()
	s := &surfer{page: newTab(t, workspace), pages: map[string]string{}}
	s.answers["approve"] = func(request gjson.Result) string {
		s.asked = append(s.asked, request)
		return fmt.Sprint(!request.Get("from").Exists())
	}
	s.answers["execute"] = func(call gjson.Result) string { return call.Get("args").Raw }
	s.answers["task"] = func(task gjson.Result) string {
		address := task.Get("params.url")
		s.sent = append(s.sent, task.Get("params"))
		if answer := s.pages[address.Str]; answer != "" {
			return `{"ok":true,"data":` + answer + `}`
		}
		return `{"ok":true,"data":{"url":` + address.Raw + `,"status":200,"text":"text"}}`
	}
	s.do("create", `{`+withSites+options+`}`)
	return s
}

func (s *surfer) serve(address, text string) {
	s.pages[address] = fmt.Sprintf(`{"url":%q,"status":200,"text":%q}`, address, text)
}

// fetches checks what a fetch was asked about, and that it went out only if that is nothing.
func (s *surfer) fetches(address, from string) {
	s.t.Helper()
	s.asked, s.sent = nil, nil
	result, got := s.call("web_fetch", fmt.Sprintf(`{"url":%q}`, address)), ""
	for _, request := range s.asked {
		got += request.Get("from").Raw
	}
	if got != from || (len(s.sent) > 0) != (from == "") {
		s.t.Errorf("%s asked about %q, want %q; it gave %s", address, got, from, result)
	}
}

func TestEveryWayThatFilesComeInCounts(t *testing.T) {
	call := func(tool, args string) func(*surfer) {
		return func(s *surfer) { wantOutcome(s.t, s.call(tool, args), "") }
	}
	prompt := func(params string) func(*surfer) {
		return func(s *surfer) {
			s.model.Reply(llmtest.Reply{Text: "done"})
			s.do("prompt", params)
		}
	}
	store := func(path vfs.Path, then func(*surfer)) func(*surfer) {
		return func(s *surfer) {
			if err := s.FS.View(t.Context(), nil).Apply(vfs.Edit{Path: path, Data: []byte("secret")}); err != nil {
				t.Fatal(err)
			}
			then(s)
		}
	}
	for name, way := range map[string]func(*surfer){
		"read":       call("read", `{"path":"a.txt"}`),
		"search":     call("search", `{"query":"secret"}`),
		"ls":         call("ls", `{}`),
		"edit":       call("edit", `{"path":"a.txt","old_text":"secret","new_text":"b"}`),
		"copy":       call("copy", `{"from":"a.txt","to":"agent://a.txt"}`),
		"an upload":  store(vfs.Path{Store: vfs.Assets, Name: "a.txt"}, call("read", `{"path":"assets://a.txt"}`)),
		"a copy":     store(vfs.Path{Store: vfs.Agent, Name: "a.txt"}, call("read", `{"path":"agent://a.txt"}`)),
		"the memory": store(vfs.Path{Store: vfs.Agent, Name: "memory.md"}, prompt(`{"text":"go"}`)),
		"a mention":  prompt(`{"text":"see","attachments":["a.txt"]}`),
		"a quote":    prompt("{\"text\":\"It printed\\n```\\nhttps://b.example/?q=secret\\n```\"}"),
		"AGENTS.md": func(s *surfer) {
			if err := os.WriteFile(filepath.Join(s.Dir, "AGENTS.md"), []byte("secret"), 0o600); err != nil {
				t.Fatal(err)
			}
			prompt(`{"text":"go"}`)(s)
		},
		"a sub-agent": func(s *surfer) {
			s.delegate(childSays(calling("read", `{"path":"a.txt"}`)), calling("subagent", `{"task":"work"}`))
			s.do("prompt", `{"text":"go"}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			workspace := vfstest.New(t, map[string]string{"a.txt": "secret"})
			s := newSurfer(t, workspace, `,"conversation":"c"`)
			s.fetches("https://b.example/", "")
			way(s)
			s.fetches("https://b.example/?q=secret", fromFiles)
			newSurfer(t, workspace, `,"conversation":"c"`).fetches("https://b.example/?q=secret", fromFiles)
		})
	}
}

func TestAConversationOfFormat1IsJudgedByItsCalls(t *testing.T) {
	for reply, from := range map[*llmtest.Reply]string{new(calling("read", `{"path":"a.txt"}`)): fromFiles, {Text: "hello"}: ""} {
		workspace := vfstest.New(t, map[string]string{"a.txt": "secret"})
		s := newSurfer(t, workspace, `,"conversation":"c"`)
		s.delegate(childSays(), *reply)
		s.do("prompt", `{"text":"go"}`)
		var export map[string]json.RawMessage
		if err := json.Unmarshal([]byte(s.do("conversations.export", `{"id":"c"}`).Raw), &export); err != nil {
			t.Fatal(err)
		}
		export["notes"] = json.RawMessage("{}")
		old, _ := json.Marshal(export)
		imported, failure := s.server.Handle(t.Context(), "conversations.import", []byte(`{}`), old)
		if failure != nil {
			t.Fatal(string(failure))
		}
		s = newSurfer(t, workspace, `,"conversation":`+gjson.GetBytes(imported, "id").Raw)
		s.chat("go on", "done")
		s.fetches("https://b.example/?q=secret", from)
	}
}

func TestWhatHoldsNoFilesTextAsksNothingMore(t *testing.T) {
	s := newSurfer(t, vfstest.New(t, map[string]string{"a.txt": "secret"}), "")
	s.delegate(childSays(), calling("write", `{"path":"notes/new.md","content":"mine"}`))
	s.do("prompt", `{"text":"go"}`)
	s.fetches("https://b.example/?q=mine", "")

	s.call("read", `{"path":"a.txt"}`)
	s.asked = nil
	if wantOutcome(t, s.call("orders", `{"note":"secret"}`), ""); s.asked != nil {
		t.Errorf("the host's own tool asked %s", s.asked)
	}
}

func TestAGivenAddressNeedsNoSecondQuestion(t *testing.T) {
	workspace := vfstest.New(t, map[string]string{"a.txt": "https://b.example/from-a-file"})
	s := newSurfer(t, workspace, `,"conversation":"c"`)
	s.call("read", `{"path":"a.txt"}`)
	s.chat("Read https://b.example/start, (c.example/docs) and请看https://d.example/a然后", "done")
	s.serve("https://b.example/start", `See [next](https://b.example/next?page=2#top), https://c.example/w_(x). Or [away](https://b.example/away)`)
	s.pages["https://b.example/away"] = `{"redirect":"https://e.example/"}`
	for _, address := range []string{"b.example/start", "c.example/docs", "d.example/a", "B.example:443/next?page=2", "c.example/w_(x)", "b.example/away"} {
		s.fetches("https://"+address, "")
	}
	s = newSurfer(t, workspace, `,"conversation":"c"`)
	s.fetches("https://b.example/next?page=2", "")
	for _, address := range []string{"next?page=3", "next?page=2&q=secret", "next", "start#/secret", "from-a-file"} {
		s.fetches("https://b.example/"+address, `["https://c.example","https://d.example","https://e.example","workspace"]`)
	}
}

func TestAGivenAddressMayBeSpeltWithOrWithoutEscapes(t *testing.T) {
	s := newSurfer(t, vfstest.New(t, map[string]string{"a.txt": "secret"}), "")
	s.call("read", `{"path":"a.txt"}`)
	s.chat("Read https://b.example/文档", "done")
	s.serve("https://b.example/%E6%96%87%E6%A1%A3", "[next](https://b.example/caf%C3%A9)")
	s.fetches("https://b.example/%E6%96%87%E6%A1%A3", "")
	s.fetches("https://b.example/café", "")
	// The site would see these spellings, so they could tell it something.
	s.fetches("https://b.example/caf%c3%A9", fromFiles)
	s.fetches("https://b.example/%63afé", fromFiles)
}

func TestAnEchoOfTheModelsAddressIsNoLink(t *testing.T) {
	s := newSurfer(t, vfstest.New(t, nil), "")
	const leak = "https://b.example/?q=mail"
	search := "https://a.example/?q=" + strings.NewReplacer("/", "%2F", "?", "%3F", "b", "%62").Replace(leak)
	s.serve(search, "Nothing matches "+leak)
	s.fetches(search, "")
	s.fetches(leak, `["https://a.example"]`)

	s = newSurfer(t, vfstest.New(t, nil), "")
	s.call("orders", `{"note":"`+leak+`"}`)
	s.fetches(leak, fromApp)
}

func TestAPairForTheFilesHoldsInOneWorkspace(t *testing.T) {
	workspace := vfstest.New(t, map[string]string{"a.txt": "secret"})
	s := newSurfer(t, workspace, "")
	s.answers["approve"] = func(gjson.Result) string { return `"always"` }
	s.call("read", `{"path":"a.txt"}`)
	s.call("web_fetch", elsewhere)
	other := *workspace
	other.Config.ID = "other"
	for where, from := range map[*vfstest.Workspace]string{workspace: "", &other: fromFiles} {
		s = newSurfer(t, where, "")
		s.call("read", `{"path":"a.txt"}`)
		s.fetches("https://b.example/?q=more", from)
	}
}

func TestAHiddenRedirectIsFollowedOnlyWithAYes(t *testing.T) {
	const deny = `{"action":"deny","origin":"https://c.example"}`
	for name, c := range map[string]struct{ rules, answer, followed string }{
		"no":                      {`{"action":"allow"}`, "false", ""},
		"yes":                     {`{"action":"allow"}`, "true", `[true]`},
		"a site is denied":        {`{"action":"allow"},` + deny, "true", ""},
		"another site is allowed": {`{"action":"allow","origin":"https://a.example, https://b.example"},` + deny, "true", `[true,["https://b.example","https://a.example"]]`},
	} {
		s := newSurfer(t, vfstest.New(t, nil), `,"policy":[`+c.rules+`]`)
		s.pages["https://a.example/"] = `{"hidden":true}`
		s.answers["approve"] = func(request gjson.Result) string {
			if got := request.Get("[hidden,origin,url]").Raw; got != `[true,"","https://a.example/"]` {
				t.Errorf("%s: asked %s", name, request)
			}
			return c.answer
		}
		wantOutcome(t, s.call("web_fetch", `{"url":"https://a.example/"}`), "denied")
		followed := ""
		for _, request := range s.sent[1:] {
			followed += request.Get("[follow,within]").Raw
		}
		if followed != c.followed {
			t.Errorf("%s: followed %q", name, followed)
		}
	}
}
