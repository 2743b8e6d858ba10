package staging_test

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

func TestAnAccentIsFoundInEitherForm(t *testing.T) {
	const composed, parted = "r\u00e9sum\u00e9", "re\u0301sume\u0301"
	w := vfstest.New(t, files{parted + "/" + composed: "", "both/" + composed: "", "both/" + parted: "", "hidden/" + parted: ""})
	v := w.FS.View(t.Context(), func(p vfs.Path, _ vfs.Access) error {
		if strings.HasPrefix(p.Name, "hidden/") {
			return fs.ErrPermission
		}
		return nil
	})
	for typed, want := range map[string]string{
		composed + "/" + parted: parted + "/" + composed, composed + "/新 " + parted: parted + "/新 " + parted,
		"both/" + composed: "both/" + composed, "both/" + parted: "both/" + parted, "hidden/" + composed: "hidden/" + composed,
	} {
		if p, err := v.Locate(typed); err != nil || p.Name != want {
			t.Errorf("Locate(%+q) = %+q, %v; want %+q", typed, p.Name, err, want)
		}
	}
}

func TestANameThatOnlyOPFSHoldsIsUsedButNotMade(t *testing.T) {
	for _, name := range []string{"..a", ". a", ".~x", "a.{20D04FE0}"} {
		v := vfstest.New(t, files{"old/" + name: "1", name + "/a": "1"}).FS.View(t.Context(), nil)
		fails(t, v.Apply(put("new/"+name, "2")), vfs.ErrBadPath)
		fails(t, v.Apply(put("new/"+name+"/a", "2")), vfs.ErrBadPath)
		fails(t, v.Store(vfs.Workspace).MkdirAll("new/"+name, 0o755), vfs.ErrBadPath)
		must(t, v.Apply(put("old/"+name, "2"), put(name+"/b", "2"), put("a.{b}.c", "2"), put(".a b", "2")))
		must(t, v.Store(vfs.Workspace).Rename(name+"/a", "a"))
		if data, err := v.Store(vfs.Workspace).ReadFile("old/" + name); err != nil || string(data) != "2" {
			t.Errorf("%s holds %q, %v", name, data, err)
		}
	}
}
