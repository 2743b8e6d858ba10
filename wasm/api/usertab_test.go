package api_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/llm/llmtest"
)

// withUserTab gives an agent the user's tab of a.example, which shows a frame of b.example. It notes whose reading each question names.
func withUserTab(t *testing.T, rules string) (p *page, from *[]string) {
	p, from = newPage(t, nil), new([]string)
	answers := map[string]string{
		"granted":    `true`,
		"list":       `[{"id":7,"url":"https://a.example/","lent":{"since":1,"selection":"Sales rose"}}]`,
		"screenshot": `{"mimeType":"image/png","data":"AAAA","origins":["https://a.example","https://b.example"]}`,
	}
	p.answers["browser"] = func(request gjson.Result) string {
		return `{"data":` + cmp.Or(answers[request.Get("op").Str], "null") + `}`
	}
	p.answers["approve"] = func(question gjson.Result) string {
		*from = append(*from, question.Get("from").Raw)
		return "true"
	}
	p.do("create", `{`+withModel+`,"approve":true,"toolsets":["web","page"],"policy":[`+rules+`],
		"web":{"browser":true,"tabs":true,"screenshots":true}}`)
	return p, from
}

func TestASelectionAndAPicturesFramesCountAsRead(t *testing.T) {
	p, from := withUserTab(t, "")
	p.model.Reply(llmtest.Reply{Text: "Yes"})
	p.do("prompt", `{"text":"True?"}`)
	wantText(t, p.model.Last().Get("messages"), "their own tab 7", "Sales rose")
	p.call("tab_open", `{"url":"https://c.example/?q=1"}`)
	wantText(t, gjson.Parse("["+strings.Join(*from, ",")+"]"), "https://a.example")

	wantText(t, p.call("page_screenshot", `{"tab":7}`), "AAAA")
	p.call("tab_open", `{"url":"https://d.example/?q=1"}`)
	wantText(t, gjson.Parse("["+strings.Join(*from, ",")+"]"), "https://b.example")
}

func TestARuleKeepsASelectionAndAPictureFromTheModel(t *testing.T) {
	p, _ := withUserTab(t, `{"action":"deny","origin":"https://b.example"}`)
	wantText(t, p.call("page_screenshot", `{}`), "denied", "https://b.example")

	p, _ = withUserTab(t, `{"action":"deny","origin":"https://a.example"}`)
	p.model.Reply(llmtest.Reply{Text: "Yes"})
	p.do("prompt", `{"text":"True?"}`)
	if heard := p.model.Last().Get("messages").Raw; strings.Contains(heard, "Sales rose") {
		t.Errorf("the model heard %s", heard)
	}
}
