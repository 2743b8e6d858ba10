package api_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"
)

func TestALocalModelIsAnsweredByThePage(t *testing.T) {
	p := newPage(t, nil)
	var asked []gjson.Result
	end := `{}`
	p.answers["generate"] = func(params gjson.Result) string {
		asked = append(asked, params)
		if end == `{}` {
			for _, text := range []string{":\n\n", `data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}` + "\n\n"} {
				p.do("local.write", fmt.Sprintf(`{"reply":%d,"text":%q}`, params.Get("reply").Int(), text))
			}
		}
		return end
	}
	p.do("create", `{"model":{"api":"local","id":"mine.gguf","contextWindow":4096,"apiKey":1}}`)

	if run := p.do("prompt", `{"text":"Hello"}`); run.Get("text").Str != "Hi" || run.Get("stop").Str != "done" {
		t.Fatalf("the run ended as %s", run)
	}
	body := gjson.Parse(asked[0].Get("body").Str)
	if asked[0].Get("contextWindow").Int() != 4096 || body.Get("max_tokens").Int() != 1024 ||
		body.Get("chat_template_kwargs.enable_thinking").Raw != "false" || body.Get("tools.#").Int() == 0 {
		t.Errorf("the engine was asked %s", asked[0])
	}

	end = `{"code":"out_of_memory","message":"Too little memory.","hint":"Close tabs."}`
	failure := p.do("prompt", `{"text":"Again"}`).Get("error")
	if failure.Get("code").Str != "out_of_memory" || failure.Get("message").Str != "Too little memory." || len(asked) != 2 {
		t.Errorf("after %d requests the run failed with %s", len(asked), failure)
	}
	if check := p.do("models.check", `{}`); check.Get("hint").Str != "Close tabs." {
		t.Errorf("the check gave %s", check)
	}
	p.refuses("models.list", `{}`, "no server")
}
