//go:build unix

package files_test

import (
	"os"
	"strings"
	"testing"

	"tabkeel/tools"
	"tabkeel/vfs/staging"
	"tabkeel/vfs/vfstest"
)

func TestAPathThatStartsWithTheWorkspacesOwnName(t *testing.T) {
	for path, says := range map[string]string{
		"/shop/c.js": "Did you mean c.js?", "shop/src/c.js": "Did you mean src/c.js?", "/shop/lib/c.js": "Did you mean lib/c.js?",
		"shop/__init__.py": `"created":true`, "shop/new/c.js": `"created":true`, "./shop/src/c.js": `"created":true`,
	} {
		w := vfstest.New(t, tree{"src/b.js": ""})
		w.Config.Name = "shop"
		named, err := staging.Open(t.Context(), w.Config)
		if err != nil {
			t.Fatal(err)
		}
		if result, _ := call(t, named.View(t.Context(), nil), "write", creators(path)["write"]); !strings.Contains(result, says) {
			t.Errorf("%s: got %s, want %s", path, result, says)
		}
	}
}

func TestAFoldersPathMakesNoFile(t *testing.T) {
	checkSteps(t, "write", map[string]step{"slash": {args: args{"path": "docs/", "content": ""}, code: tools.InvalidArguments, says: "folder"}})
}

func TestAGroupInAnotherSyntaxIsPointedOut(t *testing.T) {
	for with, says := range map[string]string{`\1`: "a group is ${1}", `\g<1>`: "a group is ${1}", "$&": "a group is ${1}", "$2": "Only expand"} {
		checkSteps(t, "replace", map[string]step{with: {
			before: f("ab"), args: args{"query": "(a)(b)", "regex": true, "replacement": with}, after: f(with), says: says,
		}})
	}
}

func TestResultsTellOfLinksAndProgramsThatTheBrowserCannotMake(t *testing.T) {
	w := vfstest.NewRealFolder(t, tree{"lib/tool": "#!/bin/sh\n", "lib/a.txt": "a"})
	for link, target := range map[string]string{"/tool": "lib/tool", "/bin": "lib"} {
		if err := os.Symlink(target, w.Dir+link); err != nil {
			t.Fatal(err)
		}
	}
	w.Git(t, "init", "-q")
	w.Git(t, "add", ".")
	for _, c := range []struct {
		tool string
		args args
		says string
	}{
		{"read", args{"path": "bin/a.txt"}, "bin is a symbolic link"},
		{"delete", args{"path": "tool"}, "tool is a symbolic link"},
		{"move", args{"from": "tool", "to": "b"}, "tool is a symbolic link"},
		{"read", args{"path": "none"}, "open none"},
		{"write", creators("tool")["write"], "tool is a symbolic link"},
		{"write", creators("bin/new/a")["write"], "bin is a symbolic link"},
		{"write", creators("lib/new")["write"], `"size":2}`},
		{"copy", args{"from": "lib/tool", "to": "lib/twin"}, "chmod +x"},
		{"copy", args{"from": "lib/a.txt", "to": "lib/b.txt"}, `"files":1}`},
	} {
		if result, _ := call(t, w.FS.View(t.Context(), nil), c.tool, c.args); !strings.Contains(result, c.says) {
			t.Errorf("%s %v: %s", c.tool, c.args, result)
		}
	}
}
