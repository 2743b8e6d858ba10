package api_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/llm/llmtest"
)

func nested(depth int) string {
	return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
}

func TestAHugeLineIsRefusedByEveryFileTool(t *testing.T) {
	p := newPage(t, map[string]string{"huge.json": strings.Repeat("a", 10_000), "AGENTS.md": "a", "small": "a"})
	for _, name := range []string{"huge.json", "AGENTS.md"} {
		if err := os.Truncate(filepath.Join(p.Dir, name), 100_000_000); err != nil {
			t.Fatal(err)
		}
	}
	p.do("create", `{`+withModel+`}`)
	for tool, args := range map[string]string{
		"read": `{"path":"huge.json","limit":1}`, "edit": `{"path":"huge.json","old_text":"a","new_text":"b"}`, "write": `{"path":"huge.json","content":""}`,
		"patch": `{"patch":"--- a/huge.json\n+++ b/huge.json\n@@ -1 +1 @@\n-a\n+b\n"}`, "json_query": `{"path":"huge.json","query":"a"}`,
		"copy": `{"from":"huge.json","to":"b"}`, "move": `{"from":"huge.json","to":"b"}`, "delete": `{"path":"huge.json"}`,
	} {
		wantText(t, p.call(tool, args), "too_large", " MiB")
	}
	wantText(t, p.call("search", `{"query":"a"}`), `"total":1`, "huge.json", " MiB")
	wantText(t, p.call("replace", `{"query":"a","replacement":"b"}`), "huge.json", " MiB")
	p.model.Reply(llmtest.Reply{Text: "Hi"})
	p.do("prompt", `{"text":"Hello"}`)
	wantText(t, p.model.Last().Get("messages"), "AGENTS.md is over 1 MiB")
}

// encoding/json gives up at 10,000 levels, so the depths lie on both sides of that.
func TestDeepJSONIsRefusedAndSpoilsNothing(t *testing.T) {
	const limit = "more than 512 levels"
	for _, depth := range []int{513, 9_998, 10_001} {
		t.Run(fmt.Sprint(depth), func(t *testing.T) {
			deep := nested(depth)
			p := newPage(t, map[string]string{"deep.json": deep, "quoted.json": fmt.Sprintf(`{"s":%q}`, deep)})
			p.answers["execute"] = func(gjson.Result) string { return deep }
			p.do("create", `{"model":{"baseURL":"http://127.0.0.1:1/v1","id":"m","contextWindow":900000},"tools":[{"name":"look","annotations":{"readOnlyHint":true}}]}`)
			wantText(t, p.call("json_query", `{"path":"deep.json","query":"@pretty"}`), limit)
			wantText(t, p.call("json_query", `{"path":"quoted.json","query":"s.@fromstr.@pretty"}`), limit)
			wantText(t, p.call("look", `{}`), "too_large", limit)
			p.refuses("tools.add", `{"name":"deep","inputSchema":`+strings.ReplaceAll(deep, `"a"`, `"not"`)+`}`, limit)
			if _, failure := p.server.Handle(t.Context(), "conversations.import", nil, []byte(deep)); !strings.Contains(string(failure), limit) {
				t.Errorf("the import fails with %s", failure)
			}

			p.model.Reply(calling("look", deep, "todo", fmt.Sprintf(`{"todos":%q}`, "["+deep+"]")), llmtest.Reply{Text: "Done"})
			wantText(t, p.do("prompt", `{"text":"Look"}`), `"stop":"done"`)
			wantText(t, p.do("audit", `{"limit":2}`).Get("#.outcome"), `"too_large"`, `"invalid_arguments"`)
			wantText(t, p.model.Last().Get("messages"), limit)
		})
	}
}

func TestJSONAtTheDepthLimitIsUsed(t *testing.T) {
	deep := nested(512)
	p := newPage(t, map[string]string{"deep.json": deep})
	p.answers["execute"] = func(call gjson.Result) string { return call.Get("args").Raw }
	schema := strings.Repeat(`{"if":`, 499) + "{}" + strings.Repeat("}", 499)
	p.do("create", `{"tools":[{"name":"echo","annotations":{"readOnlyHint":true},"inputSchema":`+schema+`}]}`)
	wantText(t, p.call("json_query", `{"path":"deep.json","query":"@pretty"}`), `"ok":true`)
	wantText(t, p.call("echo", deep), deep)
}
