package bundle

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// opened spells out the data URLs in a page.
func opened(text string) string {
	return regexp.MustCompile(`;base64,[\w+/=]+`).ReplaceAllStringFunc(text, func(found string) string {
		data, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(found, ";base64,"))
		return "," + opened(string(data))
	})
}

func TestPageHoldsAllThatItLoads(t *testing.T) {
	page, err := tree{
		"app/index.html": `<!doctype html><base href="/x/"><link rel="preconnect" href="https://a.test">
<link rel="stylesheet" href="my%20a.css?v=1"><style>b { background: url(/b.png) }</style>
<script src="old.js"></script><script type="application/json">{"kept": 1}</script><script></script>
<script type="module" src="/src/main.tsx"></script><script type="module">import "./src/shared.ts"</script>
<img src="/b.png" srcset="c.png 2x"><img src="gone.png"><p style="background: url('c.png')">`,
		"app/my a.css":                      `a { color: teal; background: url(nowhere.png) }`,
		"app/public/b.png":                  "\x89picture b",
		"app/c.png":                         "\x89picture c",
		"app/old.js":                        `var global = "</script>"`,
		"app/src/main.tsx":                  `import "./shared"; import "./m.css"; import n from "./n.md?raw"; console.log(<p/>, n, import.meta.env.DEV)`,
		"app/src/shared.ts":                 `console.log("shared once")`,
		"app/src/m.css":                     `i { color: plum }`,
		"app/src/n.md":                      `a note`,
		"node_modules/react/jsx-runtime.js": `export const jsx = () => "from react"`,
	}.write(t).Page("app/index.html", nil)
	if err != nil || len(page.Errors) > 0 || len(page.Warnings) != 2 {
		t.Fatalf("got %+v, %v", page, err)
	}
	text := opened(page.HTML)
	for part, want := range map[string]int{
		"teal": 1, "plum": 1, "picture b": 2, "picture c": 2, "var global": 1, `{"kept": 1}`: 1, "shared once": 1,
		"a note": 1, "from react": 1, "<base": 0, "preconnect": 0,
	} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q occurs %d times, want %d:\n%s", part, got, want, text)
		}
	}
}

func TestPageErrorsNameTheirLines(t *testing.T) {
	page, err := tree{
		"index.html": "<p>\r\n<script src=gone.js></script>\r\n<script\r\ntype=module>\r\nlet = = 1</script>",
	}.write(t).Page("index.html", nil)
	if err != nil || page.HTML != "" || len(page.Errors) != 2 {
		t.Fatalf("got %+v, %v", page, err)
	}
	for i, line := range []int{2, 5} {
		if got := page.Errors[i]; got.File != "index.html" || got.Line != line {
			t.Errorf("got %+v, want line %d", got, line)
		}
	}
}

func TestAddressesStayInTheWorkspace(t *testing.T) {
	stores := tree{"a/index.html": "", "memory.md": "", "agent://memory.md": "private"}.write(t)
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom([]string{"", "..", "%2e%2e", "a", "agent", "memory.md"}), 1, 5).Draw(t, "parts")
		if file, err := stores.Served("a/index.html", strings.Join(parts, "/")); err == nil && strings.Contains(opened(file.URL), "private") {
			t.Fatalf("served %s", file.Path)
		}
	})
}
