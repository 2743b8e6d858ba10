package repo

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"tabkeel/vfs"
)

func TestStatusReadsOnlyWhatWasTouched(t *testing.T) {
	f := newFixture(t, map[string]string{"same": "1", "touched": "1", "racy": "1"})
	old, tick := time.Unix(1e9, 123_456_789), time.Unix(1.1e9, 0)
	for name, at := range map[string]time.Time{"same": old, "touched": old, "racy": tick} {
		f.must(os.Chtimes(f.path(name), at, at))
	}
	f.commit("First")
	f.write("touched", "1")
	f.write("racy", "2")
	f.must(os.Chtimes(f.path("racy"), tick, tick))
	f.must(os.Chtimes(f.path(".git/index"), tick, tick.Add(time.Microsecond)))
	f.same("status", f.all("git_status", args{}), " M racy\n")
	read := slices.DeleteFunc(f.read, func(name string) bool { return strings.HasPrefix(name, ".git") })
	f.same("the reads", fmt.Sprint(slices.Sorted(slices.Values(read))), "[racy touched]")
}

func TestWhatABrowserCannotSeeIsNotDeleted(t *testing.T) {
	f := newFixture(t, map[string]string{"a:b": "1", "dot./x": "1", "x.lnk": "1", "plain": "1", "sparse": "1"})
	f.must(os.Symlink("plain", f.path("link")))
	f.commit("First")
	f.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",module")
	f.git("commit", "-q", "-m", "Submodule")
	f.git("update-index", "--skip-worktree", "sparse")
	for _, name := range []string{"a:b", "dot.", "x.lnk", "plain", "link", "sparse"} {
		f.must(os.RemoveAll(f.path(name)))
	}
	result, err := f.call("git_status", args{})
	f.must(err)
	f.same("status", fmt.Sprint(result.Files, result.Notes), "[map[path:plain status: D]] ["+
		"To a browser, a file that became a symbolic link looks deleted. git_commit tells them apart. "+
		"Taken as unchanged, since links, submodules and some names cannot be checked from a browser: a:b, dot./x, link, module, x.lnk.]")
	result, err = f.call("git_diff", args{"path": "link"})
	f.must(err)
	f.same("diff", fmt.Sprint(result.Notes), "[Taken as unchanged, since links, submodules and some names cannot be checked from a browser: link.]")
}

func TestAutocrlfOutsideTheRepositoryIsInferred(t *testing.T) {
	f := newFixture(t, map[string]string{"a": "1\r\n2\r\n"})
	f.git("-c", "core.autocrlf=true", "add", "a")
	f.write("a", "1\r\n3\r\n")
	f.same("diff", f.all("git_diff", args{}), "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n 1\n-2\n+3\n")
}

func TestProtectedTextNeverShows(t *testing.T) {
	const secret = "TOKEN=hunter2-one\nOTHER=hunter2-two\n"
	f := newFixture(t, map[string]string{".env": secret, "asked": "hunter2 at first\n", "open": "1\n"})
	f.commit("First")
	f.must(os.Remove(f.path(".env")))
	f.write("docs/renamed", secret+"MORE=hunter2-three\n")
	f.write("asked", "hunter2 later\n")
	f.write("open", "2\n")
	f.git("add", "-A")
	check := func(arguments args) {
		t.Helper()
		f.guard = nil
		if !strings.Contains(f.all("git_diff", arguments), "hunter2") {
			t.Fatalf("%v shows nothing even without rules", arguments)
		}
		f.guard = func(p vfs.Path, access vfs.Access) error {
			if p.Name == ".env" || p.Name == "asked" && access == vfs.Read {
				return fs.ErrPermission
			}
			return nil
		}
		out := f.all("git_diff", arguments) + f.all("git_status", args{})
		if strings.Contains(out, "hunter2") || strings.Contains(out, ".env") || !strings.Contains(out, "docs/renamed") {
			t.Errorf("%v shows\n%s", arguments, out)
		}
	}
	check(args{"cached": true})
	check(args{"rev": "HEAD", "path": "docs"})
	f.commit("Second")
	check(args{"rev": "HEAD~", "to": "HEAD"})
	check(args{"rev": "HEAD", "to": "HEAD~", "path": "docs/renamed"})
	f.refuses("git_diff", args{"rev": strings.TrimSpace(f.git("rev-parse", "HEAD~:.env"))}, "not a commit")
	f.refuses("git_log", args{"path": ".env"}, "permission")
	f.guard = func(p vfs.Path, _ vfs.Access) error {
		if p.Name == ".git" {
			return fs.ErrPermission
		}
		return nil
	}
	f.refuses("git_log", args{}, "permission")
}

func (f *fixture) refuses(tool string, arguments args, words string) {
	f.t.Helper()
	if _, err := f.call(tool, arguments); err == nil || !strings.Contains(err.Error(), words) {
		f.t.Errorf("%s %v gives %v, want %q", tool, arguments, err, words)
	}
}

func TestUnsupportedRepositoriesAreNamed(t *testing.T) {
	for words, prepare := range map[string]func(*fixture){
		"not the root":    func(f *fixture) { f.must(os.RemoveAll(f.path(".git"))) },
		"linked worktree": func(f *fixture) { f.must(os.RemoveAll(f.path(".git"))); f.write(".git", "gitdir: ../x\n") },
		"SHA-256":         func(f *fixture) { f.git("config", "extensions.objectFormat", "sha256") },
		"reftable":        func(f *fixture) { f.git("config", "extensions.refStorage", "reftable") },
		"alternates":      func(f *fixture) { f.write(".git/objects/info/alternates", "../other\n") },
		"sparse index":    func(f *fixture) { f.git("sparse-checkout", "set", "--cone", "--sparse-index", "b") },
		".git/index":      func(f *fixture) { f.write(".git/index", "DIRC") },
		"leads to no":     func(f *fixture) { f.write(".git/HEAD", "ref: refs/../config\n") },
	} {
		f := newFixture(t, map[string]string{"a/x": "1", "b/x": "1"})
		f.commit("First")
		prepare(f)
		f.refuses("git_status", args{}, words)
	}
}

func TestNotesAndBadRevisions(t *testing.T) {
	f := newFixture(t, map[string]string{"big": "1", ".gitattributes": "big filter=lfs\n"})
	f.same("an unborn log", f.all("git_log", args{}), "")
	f.commit("First")
	f.write("big", "22")
	f.must(f.FS.View(t.Context(), nil).Apply(vfs.Edit{Path: vfs.Path{Store: vfs.Workspace, Name: "staged"}, Data: []byte("1")}))
	result, err := f.call("git_status", args{})
	f.must(err)
	if notes := fmt.Sprint(result.Notes); !strings.Contains(notes, "filter=lfs") || !strings.Contains(notes, "review") {
		t.Errorf("the notes are %s", notes)
	}
	f.same("diff", f.all("git_diff", args{}), "diff --git a/big b/big\nNot compared: it has the unsupported attribute filter=lfs.\n")
	for _, ref := range []string{"nope", "HEAD~5", "HEAD^2", "a..b", "../config", "HEAD:big", "HEAD^{tree}"} {
		f.refuses("git_log", args{"rev": ref}, "revision")
	}
}
