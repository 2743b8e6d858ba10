//go:build !js

package listing_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tabkeel/vfs"
	"tabkeel/vfs/listing"
	"tabkeel/vfs/vfstest"
)

func write(t *testing.T, w *vfstest.Workspace, name, content string) {
	t.Helper()
	if err := w.Config.Workspace.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func gitList(t *testing.T, w *vfstest.Workspace, folder string) (files []string) {
	t.Helper()
	for name := range strings.SplitSeq(w.Git(t, "-C", folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if strings.HasSuffix(name, "/") {
			files = append(files, gitList(t, w, path.Join(folder, name))...)
		} else if name != "" {
			files = append(files, path.Join(folder, name))
		}
	}
	slices.Sort(files)
	return files
}

func TestRepositoriesAgreeWithGit(t *testing.T) {
	for seed := range 40 {
		files := project().Example(seed)
		for name, content := range project().Example(seed + 100) {
			files["inner/"+name] = content
		}
		maps.DeleteFunc(files, func(name, _ string) bool { // A disk that ignores case holds only one of the two.
			_, twin := files[strings.ToLower(name)]
			return twin && name != strings.ToLower(name)
		})
		files["rules"] = project().Example(seed + 200)[".gitignore"]
		w := vfstest.New(t, files)
		w.Git(t, "init", "-q", "inner")
		w.Git(t, "init", "-q")
		write(t, w, ".git/info/exclude", project().Example(seed + 300)[".gitignore"])
		w.Git(t, "config", "core.excludesFile", []string{"rules", filepath.Join(w.Dir, "rules"), "../workspace/rules"}[seed%3])
		w.Git(t, "config", "core.ignorecase", fmt.Sprint(seed%2 == 1))
		add := []string{"--literal-pathspecs", "add", "-f"}
		for i, name := range slices.Sorted(maps.Keys(files)) {
			if i%4 == 0 && !strings.HasPrefix(name, "inner/") {
				add = append(add, name)
			}
		}
		w.Git(t, add...)
		view, want := w.FS.View(t.Context(), nil), gitList(t, w, ".")
		listed, err := listing.Files(view, at("."), listing.Options{})
		if got := names(listed); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %q, %v\nwant %q\nfrom %q", seed, got, err, want, files)
		}
		for _, folder := range []string{".", "a"} {
			err := listing.Marked(view, at(folder), func(entry fs.DirEntry, ignored bool) {
				if name := path.Join(folder, entry.Name()); !entry.IsDir() && ignored == slices.Contains(want, name) {
					t.Errorf("seed %d: %s is marked as ignored: %v", seed, name, ignored)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestInnerCheckouts(t *testing.T) {
	w := vfstest.New(t, map[string]string{"a.js": "", ".gitignore": "*.log\nvendor/\n", "vendor/lib/b.log": "", "vendor/lib/c": "", "vendor/lib/new": "", "vendor/x": ""})
	for _, command := range []string{
		"init -q vendor/lib", "-C vendor/lib add b.log", "-C vendor/lib commit -qm one", "init -q", "add -A",
		"submodule -q add -f ./lib vendor/lib", "submodule -q absorbgitdirs", "commit -qm one", "worktree add -q excluded", "worktree add -q second",
	} {
		w.Git(t, strings.Fields(command)...)
	}
	write(t, w, ".git/info/exclude", "/excluded\n")
	write(t, w, ".git/modules/vendor/lib/info/exclude", "c\n")
	view := w.FS.View(t.Context(), nil)
	for root, want := range map[string]string{
		".":      "[.gitignore .gitmodules a.js vendor/lib/b.log vendor/lib/new] 3 [second]",
		"second": "[second/.gitignore second/.gitmodules second/a.js] 0 []",
	} {
		listed, err := listing.Files(view, at(root), listing.Options{})
		if got := fmt.Sprint(names(listed), listed.Ignored, listed.Worktrees); got != want || err != nil {
			t.Errorf("in %s: got %s, %v; want %s", root, got, err, want)
		}
	}
}

func TestTrackedFilesThatNoListingGivesAreNamed(t *testing.T) {
	hidden := []string{"aux.js", "con/b.js", "docs/what?.md", "secret/nul.js"}
	files := map[string]string{"a.js": "", "docs/b.md": "", "secret/a": "", ".gitignore": "docs\n"}
	for _, name := range hidden {
		files[name] = ""
	}
	w := vfstest.New(t, files)
	if err := os.Symlink("a.js", filepath.Join(w.Dir, "link.js")); err != nil {
		t.Fatal(err)
	}
	w.Git(t, "init", "-q")
	w.Git(t, "add", "-f", ".")
	// A browser shows the folder as if they were not there.
	for _, name := range append(hidden, "con", "link.js") {
		if err := os.Remove(filepath.Join(w.Dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	view := w.FS.View(t.Context(), func(p vfs.Path, _ vfs.Access) error {
		if p.Name == "secret/nul.js" || p.Base() == ".git" {
			return fs.ErrPermission
		}
		return nil
	})
	for glob, want := range map[string]string{"": "[aux.js con/b.js docs/what?.md link.js]", "*.md": "[docs/what?.md]", "docs/*": "[docs/what?.md]"} {
		if listed, err := listing.Files(view, at("."), listing.Options{Glob: glob}); fmt.Sprint(listed.Unusable) != want || err != nil {
			t.Errorf("glob %q: got %v, %v", glob, listed.Unusable, err)
		}
	}
	if listed, err := listing.Folder(view, at("."), false); fmt.Sprint(listed.Unusable) != "[aux.js con link.js]" || err != nil {
		t.Errorf("the folder: got %v, %v", listed.Unusable, err)
	}
	write(t, w, ".git/index", "DIRC")
	if listed, err := listing.Files(view, at("."), listing.Options{}); fmt.Sprint(names(listed), listed.Unreadable) != "[.gitignore a.js secret/a] [.git]" || err != nil {
		t.Errorf("with a damaged index: got %+v, %v", listed, err)
	}
}
