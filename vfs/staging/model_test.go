package staging_test

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/vfs"
	"tabkeel/vfs/staging"
	"tabkeel/vfs/vfstest"
)

func onlyFiles(t rapid.TB, fsys fs.FS) map[string]string {
	files := contents(t, fsys)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "/") })
	return files
}

func subtree(files map[string]string, root string) map[string]string {
	found := map[string]string{}
	for name, data := range files {
		if name == root || strings.HasPrefix(name, root+"/") {
			found[name[len(root):]] = data
		}
	}
	return found
}

// The reference is two maps: the files on disk, and the files that tools see.
func TestStagingAgreesWithAReference(t *testing.T) {
	name := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 1, 3), func(s []string) string { return strings.Join(s, "/") })
	rapid.Check(t, func(r *rapid.T) {
		disk := map[string]string{"a/a": "1", "a/b/a": "2", "a/b/b": "3", "b": "4"}
		seen := maps.Clone(disk)
		w := vfstest.New(t, disk)
		tabs := []*staging.Workspace{w.FS, reopen(t, w.Config)}
		tab := func(r *rapid.T) *staging.Workspace { return tabs[rapid.IntRange(0, 1).Draw(r, "tab")] }
		// refused allows a failure only where one of the paths is, or lies under, something in the way.
		refused := func(r *rapid.T, err error) bool {
			if err != nil && !slices.ContainsFunc([]error{fs.ErrExist, fs.ErrNotExist, vfs.ErrIsDir, vfs.ErrNotDir, vfs.ErrBadPath},
				func(kind error) bool { return errors.Is(err, kind) }) {
				r.Fatal(err)
			}
			return err != nil
		}
		Transfer := func(move bool) func(*rapid.T) {
			return func(r *rapid.T) {
				from, to, view := name.Draw(r, "from"), name.Draw(r, "to"), tab(r).View(t.Context(), nil)
				run := view.Copy
				if move {
					run = view.Move
				}
				if _, err := run(at(from), at(to)); refused(r, err) {
					return
				}
				equal(r, subtree(seen, to), map[string]string{})
				for rest, data := range subtree(seen, from) {
					if seen[to+rest] = data; move {
						delete(seen, from+rest)
					}
				}
			}
		}
		review := func(accept bool) func(*rapid.T) {
			return func(r *rapid.T) {
				f := tab(r)
				list := changes(r, f)
				if len(list) == 0 {
					return
				}
				var selection []staging.Selection
				if rapid.IntRange(0, 3).Draw(r, "all") > 0 {
					list = []staging.Change{rapid.SampledFrom(list).Draw(r, "change")}
					selection = []staging.Selection{{Path: list[0].Path}}
				}
				source, target := disk, seen
				if accept {
					result, err := f.Changes.Accept(t.Context(), selection)
					must(r, err)
					if len(result.Conflicts) > 0 && selection != nil {
						return
					}
					equal(r, len(result.Applied), len(list))
					source, target = seen, disk
				} else if _, err := f.Changes.Reject(t.Context(), selection); selection != nil && errors.Is(err, fs.ErrExist) {
					return
				} else {
					must(r, err)
				}
				for _, c := range list {
					for _, name := range []string{c.Path, c.From} {
						delete(target, name)
						if data, ok := source[name]; ok {
							target[name] = data
						}
					}
				}
				if selection == nil {
					equal(r, len(changes(r, f)), 0)
					equal(r, seen, disk)
				}
			}
		}
		r.Repeat(map[string]func(*rapid.T){
			"write": func(r *rapid.T) {
				name, data := name.Draw(r, "name"), rapid.SampledFrom([]string{"", "1", "2", "4"}).Draw(r, "data")
				if !refused(r, tab(r).View(t.Context(), nil).Apply(put(name, data))) {
					seen[name] = data
				}
			},
			"delete": func(r *rapid.T) {
				name := name.Draw(r, "name")
				n, _ := tab(r).View(t.Context(), nil).Delete(at(name))
				equal(r, n, len(subtree(seen, name)))
				for rest := range subtree(seen, name) {
					delete(seen, name+rest)
				}
			},
			"move": Transfer(true), "copy": Transfer(false), "accept": review(true), "reject": review(false),
			"reopen": func(*rapid.T) { tabs[1] = reopen(t, w.Config) },
			"": func(r *rapid.T) {
				f := tab(r)
				equal(r, onlyFiles(r, f.View(t.Context(), nil).Store(vfs.Workspace)), seen)
				equal(r, onlyFiles(r, w.Config.Workspace), disk)
				for _, c := range changes(r, f) {
					if c.Conflict {
						r.Fatalf("a conflict with no outside edit: %+v", c)
					}
				}
			},
		})
	})
}
