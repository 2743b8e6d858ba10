package api_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"tabkeel/vfs/text"
	"tabkeel/vfs/vfstest"
	"tabkeel/wasm/llm/llmtest"
)

// savers write a text as other programs do.
func savers() map[string]func(string) string {
	saver := func(format text.Format, lineEnd string) func(string) string {
		return func(s string) string {
			data, _ := format.Encode(strings.ReplaceAll(s, "\n", lineEnd)) // The texts are valid.
			return string(data)
		}
	}
	return map[string]func(string) string{
		"plain": saver(text.UTF8, "\n"), "CRLF": saver(text.UTF8, "\r\n"), "CR": saver(text.UTF8, "\r"),
		"Excel": saver(text.UTF8BOM, "\r\n"), "PowerShell": saver(text.UTF16LE, "\r\n"), "big-endian": saver(text.UTF16BE, "\n"),
	}
}

func (p *page) wantOnDisk(want map[string]string) {
	p.t.Helper()
	p.do("changes.accept", "{}")
	if got, err := vfstest.Contents(os.DirFS(p.Dir)); err != nil || !maps.Equal(got, want) {
		p.t.Errorf("the disk holds %+q, %v; want %+q", got, err, want)
	}
}

func TestFilesGiveTheSameResultsHoweverTheyWereSaved(t *testing.T) {
	for name, save := range savers() {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{
				"报告 (2).csv": save("nom;prix\ncafé;1,5\n茶;2\n"), "a.json": save("{\n\"café\": [1, 2]\n}\n"), "rows.log": save("{\"n\":1}\n{\"n\":2}\n"),
				"AGENTS.md": save("Réponds\nen français\n"), ".agents/skills/menu/SKILL.md": save("---\nname: menu\ndescription: 菜单\n---\nOne\nTwo\n"),
			}
			p := newPage(t, files)
			p.do("create", `{`+withModel+`}`)
			wantText(t, p.call("read", `{"path":"报告 (2).csv","offset":2,"limit":1}`), `"totalLines":3`, `"text":"café;1,5`)
			wantText(t, p.call("search", `{"query":"^茶;2$","regex":true}`), `{"path":"报告 (2).csv","line":3,"text":"茶;2"}`)
			wantText(t, p.call("json_query", `{"path":"a.json","query":"café.1"}`), `"value":2`)
			wantText(t, p.call("json_query", `{"path":"rows.log","query":"#.n"}`), `"value":[1,2]`)
			wantText(t, p.call("skill", `{"name":"menu"}`), `"text":"One\nTwo\n"`)
			wantText(t, p.call("edit", `{"path":"报告 (2).csv","old_text":"nom;prix\ncafé","new_text":"nom;prix\nthé;3\ncafé"}`), `"ok":true`)
			wantText(t, p.call("patch", `{"patch":"--- a/报告 (2).csv\n+++ b/报告 (2).csv\n@@ -3,2 +3,2 @@\n café;1,5\n-茶;2\n+茶;4\n"}`), `"ok":true`)
			files["报告 (2).csv"] = save("nom;prix\nthé;3\ncafé;1,5\n茶;4\n")
			p.wantOnDisk(files)

			p.model.Reply(llmtest.Reply{Text: "Voilà"})
			p.do("prompt", `{"text":"你好"}`)
			wantText(t, p.model.Last().Get("messages"), `Réponds\nen français`, "- menu: 菜单")
			export := p.do("conversations.export", `{"id":`+p.do("conversations.list", "").Get("0.id").Raw+`}`)
			result, failure := p.server.Handle(t.Context(), "conversations.import", nil, []byte(save(export.Get("@pretty").Raw)))
			if !strings.Contains(string(result), `"title":"你好"`) {
				t.Errorf("the import gives %s%s", result, failure)
			}
		})
	}
}

func TestANameIsReachedInTheOtherNormalFormAndGetsNoTwin(t *testing.T) {
	for name, forms := range map[string][2]norm.Form{"typed NFC": {norm.NFC, norm.NFD}, "typed NFD": {norm.NFD, norm.NFC}} {
		t.Run(name, func(t *testing.T) {
			typed, stored := forms[0].String, forms[1].String
			skill := stored(".agents/skills/café/SKILL.md")
			files := map[string]string{skill: "---\nname: café\ndescription: d\n---\nBody"}
			for _, name := range []string{"é.json", "édit", "pâtch", "wrïte", "möve", "한글 파일"} {
				files[stored("été 2/"+name)] = "[1]\n"
			}
			p := newPage(t, files)
			p.do("create", `{}`)
			for _, c := range [][3]string{
				{"read", `{"path":"été 2/é.json"}`, `"text":"[1]`},
				{"json_query", `{"path":"été 2/é.json","query":"0"}`, `"value":1`},
				{"ls", `{"path":"été 2"}`, "édit"},
				{"glob", `{"pattern":"été 2/é*.json"}`, `["été 2/é.json"]`},
				{"search", `{"query":"1","glob":"한글*"}`, `"total":1`},
				{"skill", `{"name":"café"}`, "Body"},
				{"edit", `{"path":"été 2/édit","old_text":"1","new_text":"2"}`, `"ok":true`},
				{"diff", `{"path":"été 2/édit"}`, "+[2]"},
				{"patch", `{"patch":"--- a/été 2/pâtch\n+++ b/été 2/pâtch\n@@ -1 +1 @@\n-[1]\n+[2]\n"}`, `"ok":true`},
				{"write", `{"path":"été 2/wrïte","content":"[2]\n"}`, `"created":false`},
				{"copy", `{"from":"été 2/möve","to":"été 2/é.json"}`, `"ok":false`},
				{"move", `{"from":"été 2/möve","to":"été 2/new"}`, `"ok":true`},
				{"delete", `{"path":"été 2/한글 파일"}`, `"ok":true`},
			} {
				wantText(t, p.call(c[0], typed(c[1])), stored(c[2]))
			}
			if problem := p.do("skills", "").Get("0.problem"); problem.Exists() {
				t.Error(problem)
			}
			folder := stored("été 2/")
			p.wantOnDisk(map[string]string{
				skill: files[skill], folder + stored("é.json"): "[1]\n", folder + "new": "[1]\n",
				folder + stored("édit"): "[2]\n", folder + stored("pâtch"): "[2]\n", folder + stored("wrïte"): "[2]\n",
			})
		})
	}
}

func TestTextIsFoundInTheOtherNormalFormAndKeepsItsOwn(t *testing.T) {
	for _, forms := range [][2]norm.Form{{norm.NFC, norm.NFD}, {norm.NFD, norm.NFC}} {
		typed, stored := forms[0].String, forms[1].String
		p := newPage(t, map[string]string{"a.csv": stored("Zoé (1);서울\nZoe (1);\nZOÉ (1);\n")})
		p.do("create", `{}`)
		wantText(t, p.call("search", typed(`{"query":"Zoé (1)"}`)), `"total":1`, `"line":1`)
		wantText(t, p.call("search", typed(`{"query":"zoé (1)","ignore_case":true}`)), `"total":2`)
		wantText(t, p.call("search", typed(`{"query":"서울"}`)), `"total":1`)
		wantText(t, p.call("edit", typed(`{"path":"a.csv","old_text":"Zoé (1)","new_text":"Zoé (2)"}`)), `"ok":true`)
		p.wantOnDisk(map[string]string{"a.csv": stored("Zoé (2);서울\nZoe (1);\nZOÉ (1);\n")})
	}
}
