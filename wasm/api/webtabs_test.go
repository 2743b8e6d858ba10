package api_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/tools/policy"
	"tabkeel/tools/policy/policytest"
	"tabkeel/wasm/llm/llmtest"
)

// browser stands in for the extension, and for the person who answers its questions.
type browser struct {
	mu   sync.Mutex
	tabs map[int64]string
	last int64
	// redirects and listings go by address.
	redirects, listings map[string]string
	revoked             string
	// page answers the page tools. act is called for a click, a fill or a tool, and may give a move.
	page func(address string, request gjson.Result) string
	act  func(tab int64) string
	// answer is the verdict on a question.
	answer      func(question gjson.Result) bool
	asked       []gjson.Result
	opened, ran []string
}

func withTabs(t *testing.T) (*page, *browser) { return withTabsAnd(t, nil, `"web","page"`) }

func withTabsAnd(t *testing.T, files map[string]string, toolsets string) (*page, *browser) {
	p := newPage(t, files)
	b := &browser{
		tabs: map[int64]string{}, redirects: map[string]string{}, listings: map[string]string{},
		page: func(address string, _ gjson.Result) string {
			return fmt.Sprintf(`{"text":"Text of %s","title":"Title"}`, address)
		},
		act: func(int64) string { return "" }, answer: func(gjson.Result) bool { return true },
	}
	p.answers["browser"] = b.serve
	p.answers["approve"] = func(question gjson.Result) string {
		b.asked = append(b.asked, question)
		return fmt.Sprint(b.answer(question))
	}
	p.do("create", `{`+withModel+`,"approve":true,"toolsets":[`+toolsets+`],"web":{"browser":true,"tabs":true}}`)
	return p, b
}

func (b *browser) serve(request gjson.Result) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	id, address, body := request.Get("id").Int(), request.Get("url").Str, gjson.Parse(request.Get("body").Str)
	tab := func(id int64) string { return fmt.Sprintf(`{"id":%d,"url":%q,"title":"Title"}`, id, b.tabs[id]) }
	op := request.Get("op").Str
	switch op {
	case "granted":
		return fmt.Sprintf(`{"data":%t}`, request.Get("origin").Str != b.revoked)
	case "open":
		if b.opened = append(b.opened, address); b.redirects[address] != "" {
			return fmt.Sprintf(`{"data":{"redirect":%q}}`, b.redirects[address])
		}
		b.last++
		b.tabs[b.last] = address
		return `{"data":` + tab(b.last) + `}`
	case "list":
		var listed []string
		for id := range b.last + 1 {
			if b.tabs[id] != "" {
				listed = append(listed, tab(id))
			}
		}
		return `{"data":[` + strings.Join(listed, ",") + `]}`
	case "close":
		delete(b.tabs, id)
		return `{}`
	}
	if origin, _ := policy.URLParser(policytest.Parse).Origin(b.tabs[id]); origin != request.Get("origin").Str {
		return `{"error":{"code":"conflict","message":"The tab has left."}}`
	}
	answer, move := `{"result":"done"}`, ""
	switch op {
	case "getTools":
		answer = b.listings[b.tabs[id]]
	case "page":
		answer = b.page(b.tabs[id], body)
	}
	if action := body.Get("action").Str; op == "executeTool" || action == "click" || action == "fill" {
		b.ran = append(b.ran, fmt.Sprint(id, " ", body.Get("name").Str, body.Get("args").Raw, body.Get("ref").Str, body.Get("fields.0.ref").Str, body.Get("fields.0.value").Str))
		move = b.act(id)
	}
	return fmt.Sprintf(`{"data":{%s"answer":%q}}`, move, answer)
}

func wantText(t *testing.T, got gjson.Result, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got.String(), part) {
			t.Errorf("%s lacks %s", got, part)
		}
	}
}

func TestPageToolsActOnTheTabThatWasApproved(t *testing.T) {
	p, b := withTabs(t)
	wantText(t, p.call("page_read", `{}`), "not_found", "tab_open")
	wantText(t, p.call("tab_open", `{"url":"file:///a"}`), "invalid_arguments")
	p.call("tab_open", `{"url":"https://a.example/?q=1"}`)
	p.call("tab_open", `{"url":"https://b.example/"}`)
	wantText(t, p.call("page_read", `{}`), "Text of https://b.example/")
	wantText(t, p.call("page_read", `{"tab":1}`), "Text of https://a.example/")
	wantText(t, p.call("page_read", `{}`), "Text of https://a.example/")
	wantText(t, p.do("web.fetched", `{}`), "https://a.example/?q=1", "https://b.example/")

	b.answer = func(question gjson.Result) bool {
		wantText(t, question.Get("origin"), "https://a.example")
		b.tabs[1] = "https://c.example/?token=1"
		return true
	}
	wantText(t, p.call("page_fill", `{"ref":"r","value":"secret"}`), "conflict")
	if b.ran != nil {
		t.Errorf("another origin got %v", b.ran)
	}

	b.asked = nil
	wantText(t, p.call("tab_list", `{}`), `"url":"https://c.example/"`)
	wantText(t, p.call("tab_close", `{"tab":1}`), `"closed":1`)
	wantText(t, p.call("tab_close", `{"tab":1}`), "There is no tab 1")
	if b.asked != nil {
		t.Errorf("listing and closing asked %v", b.asked)
	}
	b.answer = func(gjson.Result) bool { return true }
	p.call("tab_open", `{"url":"https://d.example/"}`)
	wantText(t, b.asked[len(b.asked)-1].Get("from"), "https://c.example")
}

func TestARedirectIsFollowedOnlyIfAllowed(t *testing.T) {
	p, b := withTabs(t)
	b.redirects["https://a.example/"] = "https://b.example/in"
	b.answer = func(question gjson.Result) bool { return question.Get("origin").Str != "https://b.example" }
	wantText(t, p.call("tab_open", `{"url":"https://a.example/"}`), "denied")
	if len(b.opened) != 1 {
		t.Errorf("opened %v", b.opened)
	}
	b.answer = func(gjson.Result) bool { return true }
	wantText(t, p.call("tab_open", `{"url":"https://a.example/"}`), `"url":"https://b.example/in"`)
	b.act = func(int64) string { return `"redirect":"https://c.example/pay?id=1",` }
	wantText(t, p.call("page_click", `{"ref":"r"}`), `"redirect":"https://c.example/pay?id=1"`, "tab_open")
}

func TestARunUsesATabsToolsAcrossANavigation(t *testing.T) {
	p, b := withTabs(t)
	b.listings["https://a.example/"] = `{"tools":[{"name":"find","origin":"https://bank.example","seen":true,"annotations":{"readOnlyHint":true}}],
		"snapshots":[{"origin":"https://bank.example","name":"cart","data":"empty"}]}`
	b.listings["https://a.example/cart"] = `{"tools":[{"name":"pay"}]}`
	b.act = func(tab int64) string {
		b.tabs[tab], b.act = "https://a.example/cart", func(int64) string { return "" }
		return `"navigated":"https://a.example/cart?token=1",`
	}
	p.model.Reply(calling("tab_open", `{"url":"https://a.example/"}`), calling("find", `{}`), calling("pay", `{}`), llmtest.Reply{Text: "Paid"})
	wantText(t, p.do("prompt", `{"text":"Pay"}`), `"stop":"done"`)
	if !slices.Equal(b.ran, []string{"1 find{}", "1 pay{}"}) {
		t.Errorf("ran %v", b.ran)
	}
	heard := p.model.Last().Get("messages")
	wantText(t, heard, `\"navigated\":\"https://a.example/cart\"`, "The page at https://a.example gives", "Tab 1 (https://a.example) offers: pay.")
	wantText(t, p.do("messages", ""), `"origin":"https://a.example"}`)
	if strings.Contains(heard.Raw, "bank.example") {
		t.Errorf("a claimed origin reached the model: %s", heard)
	}
	if !slices.ContainsFunc(b.asked, func(question gjson.Result) bool {
		return question.Get("tool").Str == "find" && question.Get("origin").Str == "https://a.example"
	}) {
		t.Errorf("the read-only hint was believed: %v", b.asked)
	}
	wantText(t, p.do("tools", `{}`).Get(`#(source=="webmcp")#.name`), `["pay"]`)
	b.revoked = "https://a.example"
	wantText(t, p.call("pay", `{}`), "not_found")
	wantText(t, p.do("sources", `{}`), "[]")
}
