package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestEachBundledPackageNeedsALicence(t *testing.T) {
	t.Chdir(t.TempDir())
	tree := fstest.MapFS{}
	for name, text := range map[string]string{
		"node_modules/@a/outer/package.json":                   `{"name": "@a/outer", "version": "1.0.0"}`,
		"node_modules/@a/outer/LICENCE.md":                     "Outer terms",
		"node_modules/@a/outer/NOTICE":                         "Outer notice",
		"node_modules/@a/outer/node_modules/bare/package.json": `{"name": "bare", "version": "2.0.0"}`,
		"node_modules/@a/outer/node_modules/bare/LICENSE":      " \n",
	} {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
	texts := func() (string, error) {
		packages, err := npmPackages([]string{
			"web/sdk/module.ts", "(disabled):node_modules/gone/index.js", "node_modules/@a/outer/a.js",
			"node_modules/@a/outer/lib/b.js", "node_modules/@a/outer/node_modules/bare/index.js",
		})
		if err != nil {
			t.Fatal(err)
		}
		text, err := licenceTexts(packages)
		return string(text), err
	}
	if _, err := texts(); err == nil || !strings.Contains(err.Error(), "bare 2.0.0 (npm) is bundled") {
		t.Fatalf("a package with an empty licence gave %v", err)
	}

	if err := writeFile(keptLicences+"/npm/bare/LICENSE", []byte("Bare terms")); err != nil {
		t.Fatal(err)
	}
	text, err := texts()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"@a/outer 1.0.0", "Outer terms", "Outer notice", "bare 2.0.0", "Bare terms"} {
		if strings.Count(text, want) != 1 {
			t.Errorf("want %q once in:\n%s", want, text)
		}
	}
}
