package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tidwall/gjson"

	"tabkeel/vfs/records"
	"tabkeel/wasm/llm/llmtest"
)

const orderTool = `{"tools":[{"name":"order","inputSchema":{"properties":{"count":{"type":"number"}}}}]}`

// withRecipe saves a run that opens a tab, clicks in it and calls its tool. It returns the start of a replay's parameters.
func withRecipe(t *testing.T) (*page, *browser, string) {
	p, b := withTabs(t)
	b.listings["https://a.example/?q=tea"], b.listings["https://a.example/?q=a%26b"] = orderTool, orderTool
	b.page = func(string, gjson.Result) string {
		return fmt.Sprintf(`{"text":"Add","elements":[{"ref":"load%d","role":"button","name":"Add"}]}`, b.last)
	}
	p.chat("Hello", "Hi")
	p.model.Reply(calling("tab_open", `{"url":"https://a.example/?q=tea"}`, "tab_list", `{}`), calling("page_click", `{"ref":"load1"}`),
		calling("order", `{"count":"many"}`, "order", `{"count":2}`), llmtest.Reply{Text: "Ordered"})
	p.do("prompt", `{"text":"Order tea"}`)
	draft := p.do("recipes.draft", `{}`)
	wantText(t, draft.Get("[name,steps.#.tool,parameters]"), `["Order tea",["tab_open","page_click","order"],[{"name":"q","value":"tea"},{"name":"count","value":"2"}]]`)
	p.refuses("recipes.save", strings.Replace(draft.Raw, `"value":"tea"`, `"value":"coffee"`, 1), "No step has the value")
	p.refuses("recipes.save", strings.Replace(draft.Raw, "tab_open", "write", 1), "Step 1 is not")
	b.ran = nil
	return p, b, `{"id":` + p.do("recipes.save", draft.Raw).Get("id").Raw
}

// The scripted model fails a test if it is asked anything more.
func TestARecipeReplaysInANewTab(t *testing.T) {
	p, b, id := withRecipe(t)
	p.refuses("recipes.run", id+`,"values":{"count":"x"}}`, "a number")
	wantText(t, p.do("recipes.run", id+`,"values":{"q":"a&b","count":"3"}}`).Get("[stop,results.#.ok]"), `["done",[true,true,true]]`)
	if b.tabs[2] != "https://a.example/?q=a%26b" || !slices.Equal(b.ran, []string{"2 load2", `2 order{"count":3}`}) {
		t.Errorf("ran %v in %v", b.ran, b.tabs)
	}
	p.do("recipes.delete", id+"}")
	p.refuses("recipes.run", id+"}", "no recipe")
	if err := p.Config.Records.Commit(t.Context(), records.Put("recipe/new", []byte(`{"format":2,"name":"Later","steps":{}}`))); err != nil {
		t.Fatal(err)
	}
	wantText(t, p.do("recipes.list", `{}`).Get("#.name"), `["Later"]`)
	p.refuses("recipes.run", `{"id":"new"}`, "newer Tabkeel")
}

func TestARecipeStopsAtTheFirstStepThatDoesNotFit(t *testing.T) {
	const address = "https://a.example/?q=tea"
	for why, c := range map[string]struct {
		step   int64
		change func(*browser)
	}{
		"has no button": {2, func(b *browser) { b.page = func(string, gjson.Result) string { return `{}` } }},
		"declined":      {2, func(b *browser) { b.answer = func(gjson.Result) bool { return false } }},
		"has no tool":   {3, func(b *browser) { b.listings[address] = `{}` }},
		"has changed":   {3, func(b *browser) { b.listings[address] = strings.Replace(orderTool, "count", "boxes", 1) }},
		"would now run": {2, func(b *browser) { b.redirects[address] = "https://login.example/" }},
	} {
		synctest.Test(t, func(t *testing.T) {
			p, b, id := withRecipe(t)
			c.change(b)
			outcome := p.do("recipes.run", id+"}")
			wantText(t, outcome, `"stop":"stopped"`, why)
			if outcome.Get("results.#").Int() != c.step || len(b.ran) != int(c.step)-2 {
				t.Errorf("%s: ran %v: %s", why, b.ran, outcome)
			}
		})
	}
}

func TestAnAbortEndsARecipe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, b, id := withRecipe(t)
		b.page = func(string, gjson.Result) string { return `{}` }
		ended := make(chan gjson.Result)
		go func() { ended <- p.do("recipes.run", id+"}") }()
		synctest.Wait()
		p.refuses("recipes.run", id+"}", "at once")
		p.refuses("prompt", `{"text":"More"}`, "at once")
		p.do("abort", "")
		wantText(t, <-ended, `"stop":"aborted"`)
	})
}
