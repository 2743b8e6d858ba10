package bundle

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// bundled gives all that a page holds in data URLs.
func bundled(t *testing.T, files tree, compilers Compilers) string {
	t.Helper()
	page, err := files.write(t).Page("index.html", compilers)
	if err != nil || len(page.Errors)+len(page.Warnings) > 0 {
		t.Fatalf("%+v, %v", page, err)
	}
	var all strings.Builder
	for _, found := range regexp.MustCompile(`base64,([^"]*)`).FindAllStringSubmatch(page.HTML, -1) {
		data, _ := base64.StdEncoding.DecodeString(found[1])
		all.Write(data)
	}
	return all.String()
}

const entryPage = `<script type="module" src="/src/main.tsx"></script>`

func TestAPageIsBuiltAsViteWould(t *testing.T) {
	got := bundled(t, tree{
		"index.html":        entryPage,
		"package.json":      `{}`,
		"tsconfig.json":     `{"files": [], /* "x" */ "references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}]}`,
		"tsconfig.app.json": `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}, "include": ["src"]}`,
		"src/main.tsx": `import a from "@/a.md?raw"; import b from "./b.css?inline"; import c from "/src/c"; import d from "./a.md?url";
			// import.meta.glob("nothing")
			console.log(a, b, c, d, import.meta.env.MODE, import.meta.glob(["./pages/*.ts", "!./pages/no.ts"], { eager: true, import: "title" }),
				import.meta.glob<string>("/src/*.md", {
					query: "?raw",
				}));`,
		"src/a.md":         "raw words",
		"src/b.css":        `@import "./e.css";`,
		"src/e.css":        `.inlined { color: red }`,
		"src/c.ts":         `export default "rooted"`,
		"src/pages/one.ts": `export const title = "first page"`,
		"src/pages/no.ts":  `not code`,
	}, nil)
	for _, want := range []string{"raw words", ".inlined", "rooted", "data:text/", "development", `"./pages/one.ts": title`, `"/src/a.md": () =>`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestCompilersGetOnlyWhatNeedsThem(t *testing.T) {
	files := tree{
		"index.html":     entryPage,
		"vite.config.ts": `export default { resolve: { alias: {} } }`,
		"src/main.tsx":   `import "~/App.vue"; import "lib:plain"; import "./wind.css"`,
		"src/App.vue":    "<template/>", "src/plain.css": ".plain { top: 0 }", "src/wind.css": `@import "tailwindcss";`,
	}
	replies := map[string]string{
		"/vite.config.ts": `{"aliases": [{"find": "~", "replacement": "/src"}, {"find": "^lib:(\\w+)", "pattern": true, "replacement": "/src/$1.css"}], "define": {"VERSION": "42"}}`,
		"/src/App.vue":    `{"code": "console.log(VERSION as number)", "language": "ts", "css": ".scoped { top: 0 }"}`,
		"/src/wind.css":   `{"code": ".flex { display: flex }"}`,
	}
	compilers := func(question Question) (reply Reply, err error) {
		err = json.Unmarshal([]byte(replies[question.Path]), &reply)
		return reply, err
	}
	got := bundled(t, files, compilers)
	for _, want := range []string{"console.log(42)", ".scoped", ".plain", ".flex"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}

	replies["/src/App.vue"] = `{"errors": [{"file": "src/App.vue", "line": 3, "column": 7, "message": "No end tag."}]}`
	built, err := files.write(t).Build("index.html", compilers)
	if want := (Problem{File: "src/App.vue", Line: 3, Column: 7, Message: "No end tag."}); err != nil || built.Built || len(built.Errors) != 1 || built.Errors[0] != want {
		t.Errorf("%+v, %v", built, err)
	}
}
