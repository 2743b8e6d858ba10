package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// serveWeb answers for web.js, by address, and returns the requests that it got.
func (p *page) serveWeb(answers map[string]string) *[]gjson.Result {
	var asked []gjson.Result
	p.answers["task"] = func(task gjson.Result) string {
		asked = append(asked, task.Get("params"))
		return `{"ok":true,"data":` + answers[task.Get("params.url").Str] + `}`
	}
	return &asked
}

func TestFetchedPartsJoinUpAndAreRevalidated(t *testing.T) {
	const address = "https://a.example/notes"
	text := strings.Repeat("żółw 🙂 line\n", 4000)
	site := map[string]string{address: fmt.Sprintf(`{"url":%q,"status":200,"title":"Notes","etag":"v1","text":%q}`, address, text)}
	p := newPage(t, nil)
	asked := p.serveWeb(site)
	p.do("create", `{"conversation":"c","toolsets":["files","web"],"policy":[{"action":"allow","effect":"net"}]}`)
	whole := func(changes bool) (joined string) {
		for offset := int64(0); ; {
			part := p.call("web_fetch", fmt.Sprintf(`{"url":%q,"offset":%d,"changes":%t}`, address, offset, changes))
			wantOutcome(t, part, "")
			site[address] = fmt.Sprintf(`{"url":%q,"status":304}`, address)
			if joined, offset = joined+part.Get("data.text").Str, part.Get("data.next_offset").Int(); offset == 0 {
				return joined
			}
		}
	}
	if whole(false) != text || len(*asked) != 1 {
		t.Errorf("the parts differ from the page, or took %d requests", len(*asked))
	}
	if whole(false) != text || (*asked)[1].Get("etag").Str != "v1" {
		t.Errorf("a 304 to %s did not give the kept text", (*asked)[1])
	}
	site[address] = fmt.Sprintf(`{"url":%q,"status":200,"title":"Notes","text":%q}`, address, text+strings.Repeat("a new line\n", 5000))
	if diff := whole(true); strings.Count(diff, "+a new line\n") != 5000 || strings.Count(diff, "żółw") != 3 {
		t.Errorf("the changes are %.200s", diff)
	}

	path := p.call("web_fetch", `{"url":"`+address+`"}`).Get("data.path").Str
	wantOutcome(t, p.call("read", `{"path":"`+path+`"}`), "")
	wantOutcome(t, p.call("write", `{"path":"`+path+`","content":"forged"}`), "denied")
	wantOutcome(t, p.call("delete", `{"path":"agent://web"}`), "denied")
	wantOutcome(t, p.call("web_fetch", `{"url":"`+address+`","offset":9999999}`), "invalid_arguments")

	reloaded := newTab(t, p.Workspace)
	reloaded.do("create", `{"conversation":"c"}`)
	if got := reloaded.do("web.fetched", `{}`).Get("#.[url,title]").Raw; got != `[["`+address+`","Notes"]]` {
		t.Errorf("fetched is %s", got)
	}
}

func TestARedirectIsReadOnlyIfItsOriginIsAllowed(t *testing.T) {
	p := newPage(t, nil)
	asked := p.serveWeb(map[string]string{
		"https://a.example/b":    `{"redirect":"https://b.example/"}`,
		"https://a.example/file": `{"redirect":"file:///notes.txt"}`,
		"https://a.example/loop": `{"redirect":"https://a.example/loop"}`,
		"https://a.example/busy": `{"url":"https://a.example/busy","status":429}`,
	})
	p.do("create", `{"toolsets":["web"],"policy":[{"action":"allow","origin":"https://a.example"}]}`)
	for path, outcome := range map[string]string{"b": "needs_approval", "file": "denied", "loop": "failed", "busy": "unavailable"} {
		wantOutcome(t, p.call("web_fetch", `{"url":"https://a.example/`+path+`"}`), outcome)
	}
	wantOutcome(t, p.call("web_fetch", `{"url":"a.example"}`), "invalid_arguments")
	for _, request := range *asked {
		if request.Get("origin").Str != "https://a.example" {
			t.Errorf("the page was asked for %s", request)
		}
	}
	if got := p.do("web.fetched", `{}`).Raw; got != "[]" {
		t.Errorf("fetched is %s", got)
	}
	p.refuses("checkOptions", `{"web":{"searxng":"search.example"}}`, "web.searxng")
}

func TestThePromptSpeaksOfSourcesOnlyWithTheWebToolset(t *testing.T) {
	for toolsets, web := range map[string]bool{`["agent"]`: false, `["agent","web"]`: true} {
		p := newPage(t, nil)
		p.do("create", `{`+withModel+`,"toolsets":`+toolsets+`}`)
		wantInRequest(t, p.requestOfRun(), map[string]bool{"its sources": web, "five to ten pages": web})
	}
}
