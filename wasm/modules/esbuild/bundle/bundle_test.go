package bundle

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

type tree map[string]string

func (files tree) write(t *testing.T) Stores {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		name, _ = Stores(root).absolute(name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Stores(root)
}

func TestBuildResolves(t *testing.T) {
	stores := tree{
		"tsconfig.json":                 `{"compilerOptions": {"paths": {"@/*": ["./my src/*"]}}}`,
		"my src/é 100%.ts":              `import "./a.css"; export const sep: string = require("path").sep`,
		"my src/a.css":                  `a { color: red }`,
		"node_modules/pkg/package.json": `{"exports": {".": {"import": "./esm.js", "default": "./other.js"}}}`,
		"node_modules/pkg/esm.js":       `export default () => "from esm"`,
		"assets://b.js":                 `import pkg from "../workspace/node_modules/pkg/esm.js"; pkg()`,
		"main.ts":                       `import {sep} from "@/é 100%"; import pkg from "pkg"; await pkg(sep as string)`,
		"inside.js":                     `import "pkg/esm.js"`,
		"wide.js":                       "f\x00(\x00)\x00",
	}.write(t)
	for entry, want := range map[string]string{"main.ts": "", "assets://b.js": "", "inside.js": `"pkg/esm.js": no package`, "wide.js": "UTF-16"} {
		built, err := stores.Build(entry, nil)
		if err != nil || len(built.Errors) != min(len(want), 1) || want != "" && !strings.Contains(built.Errors[0].Message, want) {
			t.Errorf("%s: want %q, got %+v, %v", entry, want, built, err)
		}
	}
}

func TestSourcesAreToolPaths(t *testing.T) {
	got, err := withToolPaths([]byte(`{"sources": ["my%20src/%C3%A9%20100%25.ts", "../assets/b.js"]}`))
	if err != nil || !strings.Contains(got, `["my src/é 100%.ts","assets://b.js"]`) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBuild(t *testing.T) {
	var many strings.Builder
	for i := range 50 {
		fmt.Fprintf(&many, "import './gone%d'\n", i)
	}
	stores := tree{
		"app.js":       `import "node:http"; import "fs/promises"; import logo from "./logo.png"; import s from "./a.module.css"; f(<a b={s.a} c={logo} />, x == -0)`,
		"logo.png":     "\x89PNG",
		"a.module.css": `.a { background: url(./logo.png), url(/served.png), url(https://example.com/a.png) }`,
		"many.js":      many.String(),
	}.write(t)
	built, err := stores.Build("app.js", nil)
	if err != nil || !built.Built || len(built.Outputs) != 2 || len(built.Warnings) != 1 {
		t.Errorf("got %+v, %v", built, err)
	}
	if written, _ := os.ReadDir(stores.workspace()); len(written) != 4 {
		t.Errorf("the build wrote: %v", written)
	}
	built, err = stores.Build("many.js", nil)
	if err != nil || built.Built || len(built.Errors) != maxErrors || built.Omitted != 50-maxErrors {
		t.Errorf("got %+v, %v", built, err)
	}
}

func TestParse(t *testing.T) {
	fine := tree{
		"jsx.js":      `import gone from "./gone"; await <a />`,
		"early.cjs":   `if (done) return; module.exports = 010`,
		"cast.ts":     `let a = <string>b; class A { constructor(@Inject() c) {} }`,
		"standard.ts": `const A = @named class { @watched #b = 1 }`,
		"generic.tsx": `const f = <T,>(a: T) => <b>{a}</b>`,
		"types.d.ts":  "import {A} from 'a'\nexport const b: A\ndeclare global { var c: 1 }\nexport default function f(): void\nexport as namespace N",
		"modern.css":  `@import "tailwindcss" source(none); @theme { --color-*: initial } a { @apply p-1 hover:p-2; &:hover { b { color: oklch(1 0 0) } } } @container (width > 1px) { a { top: 0 } }`,
		"empty.ts":    "",
		"notes.md":    "{",
	}
	broken := tree{
		"typed.js":     "\nlet a: number",
		"UPPER.TS":     "\nlet = =",
		"bad.d.ts":     "export const a: 1\nexport const b: = 1",
		"open.css":     "\na { color: red",
		"agent://a.ts": "\n{",
	}
	for wantLine, files := range map[int]tree{0: fine, 2: broken} {
		stores := files.write(t)
		for name := range files {
			report, err := stores.Parse([]string{name, "gone.ts"})
			if err != nil || len(report.Errors) != min(wantLine, 1) ||
				wantLine > 0 && (report.Errors[0].File != name || report.Errors[0].Line != wantLine) {
				t.Errorf("%s: got %+v, %v", name, report, err)
			}
		}
	}
}

func TestPlacesCountCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.IntRange(0, 3).Draw(t, "lines")
		before := "f('" + rapid.StringOf(rapid.RuneFrom([]rune("a\té語😀"))).Draw(t, "text") + "', "
		source := strings.Repeat("f('é')"+rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end"), lines) + before + ";"
		got := Stores("/").problems(syntaxErrors("a.ts", source), 1)
		if len(got) != 1 || got[0].Line != lines+1 || got[0].Column != utf8.RuneCountInString(before)+1 {
			t.Fatalf("got %+v", got)
		}
	})
}
