//go:build !js

package vfs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabkeel/vfs/vfstest"
)

func TestTrackedAgreesWithGit(t *testing.T) {
	for name, setUp := range map[string][]string{
		"version 2": {"init -q", "add -A"},
		"version 3": {"init -q", "add -N ."},
		"version 4": {"init -q", "add -A", "update-index --index-version 4"},
		"SHA-256":   {"init -q --object-format=sha256", "add -A"},
		"split": {
			"init -q", "config splitIndex.maxPercentChange 100", "add many a", "update-index --split-index",
			"rm -q --cached many/7 many/1??", "update-index --chmod=+x many/250", "add a.b a0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a/aux.js": "", "a/" + strings.Repeat("long", 50): "", "a/z/what?.md": "", "a.b": "", "a0": ""}
			for i := range 300 {
				files[fmt.Sprint("many/", i)] = ""
			}
			w := vfstest.New(t, files)
			if err := os.Symlink("z", filepath.Join(w.Dir, "a/link")); err != nil {
				t.Fatal(err)
			}
			for _, command := range setUp {
				w.Git(t, strings.Fields(command)...)
			}
			for _, change := range []string{"version", "update-index --chmod=+x a0", "rm -qf --cached a/aux.js"} {
				w.Git(t, strings.Fields(change)...)
				for _, root := range []string{".", "a", "a0", "a/z", "none"} {
					checkTracked(t, w, root, w.Git(t, "ls-files", "--format=%(objectmode) %(path)", root))
				}
			}
		})
	}
}

func TestTrackedInInnerCheckouts(t *testing.T) {
	w := vfstest.New(t, map[string]string{"plain/a": "", "project/bin/a": ""})
	for _, command := range []string{"init -q", "add --chmod=+x .", "commit -qm one", "worktree add -q ../second"} {
		w.Git(t, append([]string{"-C", "project"}, strings.Fields(command)...)...)
	}
	checkTracked(t, w, "plain", "")
	checkTracked(t, w, "project", "100755 project/bin/a\n")
	checkTracked(t, w, "second/bin", "100755 second/bin/a\n")
}

func checkTracked(t *testing.T, w *vfstest.Workspace, root, want string) {
	t.Helper()
	files, err := w.Config.Disk().Tracked(root)
	var got strings.Builder
	for _, file := range files {
		fmt.Fprintf(&got, "%o %s\n", file.Mode, file.Name)
	}
	if got.String() != want || err != nil {
		t.Errorf("under %s: %v\n%s\nwant\n%s", root, err, &got, want)
	}
}
