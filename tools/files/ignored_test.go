//go:build !js

package files_test

import (
	"strings"
	"testing"

	"tabkeel/vfs/vfstest"
)

func TestTheFileToolsIgnoreWhatGitIgnores(t *testing.T) {
	w := vfstest.New(t, tree{".gitignore": "dist/\n", "a.js": "old", "dist/kept.js": "old", "dist/made.js": "old"})
	for _, command := range []string{"init -q", "add -f a.js dist/kept.js", "commit -qm one", "worktree add -q excluded", "worktree add -q second"} {
		w.Git(t, strings.Fields(command)...)
	}
	if err := w.Config.Workspace.WriteFile(".git/info/exclude", []byte("excluded/\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	view := w.FS.View(t.Context(), nil)
	for _, c := range []struct {
		tool string
		args args
		want []string
	}{
		{"ls", args{}, []string{`"name":"dist"`}},
		{"glob", args{"pattern": "**/*.js"}, []string{`["a.js","dist/kept.js"]`, `"worktree":{"count":1,"paths":["second"]`}},
		{"search", args{"query": "old"}, []string{`"dist/kept.js"`, `"total":2`, `["second"]`}},
		{"replace", args{"query": "old", "replacement": "new"}, []string{`"totalFiles":2`, `"dist/kept.js"`, `"second","reason":"Another checkout`}},
	} {
		result, _ := call(t, view, c.tool, c.args)
		if wantAll(t, result, c.want...); strings.Contains(result, "excluded") || strings.Contains(result, "made.js") {
			t.Errorf("%s names what git ignores: %s", c.tool, result)
		}
	}
}
