package vfs_test

import (
	"io/fs"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"tabkeel/vfs"
	"tabkeel/vfs/vfstest"
)

// folding is a disk that looks a name up by its folded form.
type folding struct {
	vfs.Backend
	fold func(string) string
}

func (f folding) Stat(n string) (fs.FileInfo, error) { return f.Backend.Stat(f.fold(n)) }
func (f folding) ReadFile(n string) ([]byte, error)  { return f.Backend.ReadFile(f.fold(n)) }

func TestAnAliasOfANameIsNotStaged(t *testing.T) {
	for disk, c := range map[string]struct {
		fold        func(string) string
		name, alias string
	}{
		"ignores the normal form but not case": {norm.NFD.String, "cafe\u0301.md", "caf\u00e9.md"},
		"does not take a long s for an s":      {strings.ToLower, "notes.md", "Notes.md"},
	} {
		t.Run(disk, func(t *testing.T) {
			w := vfstest.New(t, files{c.name: "1"})
			w.Config.Workspace = folding{w.Config.Workspace, c.fold}
			v := reopen(t, w.Config).View(t.Context(), nil)
			fails(t, v.Apply(put(c.alias, "2")), vfs.ErrBadPath)
			must(t, v.Apply(put(c.name, "3")))
			equal(t, contents(t, v.Store(vfs.Workspace)), files{c.name: "3"})
		})
	}
}
