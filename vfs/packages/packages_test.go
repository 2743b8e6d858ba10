package packages_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/vfs"
	"tabkeel/vfs/listing"
	"tabkeel/vfs/packages"
	"tabkeel/vfs/staging"
	"tabkeel/vfs/vfstest"
)

const pnpmLock = "node_modules/.pnpm/lock.yaml"

type project struct {
	*vfstest.Workspace
	store *packages.Store
	links map[string]string
	asked int
}

func open(t *testing.T, files, links map[string]string) *project {
	t.Helper()
	p := &project{Workspace: vfstest.New(t, files), links: links}
	p.store = &packages.Store{Files: p.Config.Packages, Location: p.Config.PackagesAt, Locks: p.Config.Locks}
	p.store.Links = func(*vfs.View, string) (map[string]string, error) {
		p.asked++
		return p.links, nil
	}
	p.Config.OpenPackages = p.store.Open
	var err error
	if p.FS, err = staging.Open(t.Context(), p.Config); err != nil {
		t.Fatal(err)
	}
	return p
}

// view's guard refuses whatever has "secret" in its path.
func (p *project) view(t *testing.T) *vfs.View {
	return p.FS.View(t.Context(), func(path vfs.Path, _ vfs.Access) error {
		if strings.Contains(path.Name, "secret") {
			return fs.ErrPermission
		}
		return nil
	})
}

func (p *project) keep(t *testing.T, layouts string, packs map[string]map[string]string) {
	t.Helper()
	stored := map[string][]byte{"layouts.json": []byte(layouts)}
	for name, files := range packs {
		var contents, index string
		for _, file := range slices.Sorted(maps.Keys(files)) {
			contents, index = contents+files[file], index+fmt.Sprintln(len(files[file]), file)
		}
		stored[name] = binary.LittleEndian.AppendUint32([]byte(contents+index), uint32(len(index)))
	}
	for name, data := range stored {
		if err := p.store.Files.WriteFile(name, data, vfs.FilePerm); err != nil {
			t.Fatal(err)
		}
	}
}

// look gives a file's text, a folder's names, or the kind of failure.
func look(view *vfs.View, name string) string {
	path := vfs.Workspace.Path(name)
	info, err := view.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "refused"
	case vfs.Missing(err):
		return "missing"
	case err != nil:
		return err.Error()
	case !info.IsDir():
		data, _ := view.ReadFile(path)
		return string(data)
	}
	entries, _ := view.ReadDir(path)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return fmt.Sprint(names)
}

func expect(t *testing.T, view *vfs.View, wants map[string]string) {
	t.Helper()
	for name, want := range wants {
		if got := look(view, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func linked(t *testing.T) *project {
	return open(t, map[string]string{
		"package.json": "{}", pnpmLock: "", "secret/key": "key", "lib/package.json": "{}", "lib/a.js": "lib", "lib/secret.js": "",
		"node_modules/.pnpm/a@1/node_modules/a/a.js": "a", "node_modules/own/a.js": "own",
	}, map[string]string{
		"node_modules/a": "node_modules/.pnpm/a@1/node_modules/a", "node_modules/@s/lib": "lib", "node_modules/own": "lib",
		"lib/node_modules/root": ".", "node_modules/plain": "secret", "node_modules/secret": "lib",
		"node_modules/out": "../out", "node_modules/top": "/etc", "src": "lib",
	})
}

func TestLinksAppearUnderTheGuard(t *testing.T) {
	expect(t, linked(t).view(t), map[string]string{
		"node_modules": "[.pnpm @s a own]", "node_modules/a/a.js": "a", "node_modules/own/a.js": "own",
		"node_modules/@s/lib": "[a.js node_modules package.json]", "lib/node_modules/root/lib/node_modules/root/lib/a.js": "lib",
		"node_modules/plain/key": "refused", "node_modules/secret/a.js": "refused",
		"node_modules/out": "missing", "node_modules/top": "missing", "src": "missing",
	})
}

func TestAWriteThroughALinkNamesTheRealPath(t *testing.T) {
	view, through := linked(t).view(t), vfs.Workspace.Path("node_modules/@s/lib/a.js")
	_, deleted := view.Delete(through)
	for _, err := range []error{view.Apply(vfs.Edit{Path: through, Data: []byte("x")}), deleted} {
		if !errors.Is(err, fs.ErrPermission) || !strings.HasSuffix(err.Error(), "real path, lib/a.js") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := view.Copy(through, vfs.Workspace.Path("copy.js")); err != nil {
		t.Fatal(err)
	}
	if _, err := view.Delete(vfs.Workspace.Path("node_modules")); err != nil {
		t.Fatal(err)
	}
	expect(t, view, map[string]string{"copy.js": "lib", "lib/a.js": "lib"})
}

func TestAWalkFindsEachFileOnce(t *testing.T) {
	found, err := listing.Files(linked(t).view(t), vfs.Workspace.Path("."), listing.Options{Glob: "a.js", Ignored: true})
	var names []string
	for _, entry := range found.Entries {
		names = append(names, entry.Path.Name)
	}
	if want := []string{"lib/a.js", "node_modules/.pnpm/a@1/node_modules/a/a.js", "node_modules/own/a.js"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestLinksAreWorkedOutOnlyWhenTheyMayHaveChanged(t *testing.T) {
	plain := open(t, map[string]string{"package.json": `{"dependencies":{"a":"1"}}`, "node_modules/a/a.js": "a"}, nil)
	expect(t, plain.view(t), map[string]string{".": "[node_modules package.json]", "node_modules/a/a.js": "a"})
	p := linked(t)
	for range 2 {
		expect(t, p.view(t), map[string]string{"node_modules/a/a.js": "a"})
	}
	p.links = map[string]string{"node_modules/a": "lib"}
	if err := os.WriteFile(filepath.Join(p.Dir, pnpmLock), []byte("changed"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, p.view(t), map[string]string{"node_modules/a/a.js": "lib"})
	if plain.asked != 0 || p.asked != 2 {
		t.Errorf("asked %d and %d times", plain.asked, p.asked)
	}
}

func TestKeptPackagesLieBeneathTheDisk(t *testing.T) {
	p := open(t, map[string]string{"package.json": "{}", "node_modules/b/b.js": "disk", "app/package.json": "{}"}, nil)
	p.keep(t, `{".": {"node_modules/a": {"pack": "1"}, "node_modules/a/node_modules/@s/c": {"pack": "2"}, "node_modules/b": {"pack": "1"},
		"node_modules/b/node_modules/c": {"pack": "2"}, "node_modules/lost": {"pack": "3"}}, "app": {"node_modules/c": {"pack": "2"}}}`,
		map[string]map[string]string{"1": {"a.js": "a", "lib/empty": "", "lib/x y.js": "xy"}, "2": {"c.js": "c"}})
	view := p.view(t)
	expect(t, view, map[string]string{
		"node_modules": "[a b lost]", "node_modules/a": "[a.js lib]", "node_modules/a/lib": "[empty x y.js]", "node_modules/a/lib/x y.js": "xy",
		"node_modules/a/lib/empty": "", "node_modules/a/node_modules": "[@s]", "node_modules/a/node_modules/@s/c/c.js": "c",
		"node_modules/b": "[b.js]", "node_modules/b/node_modules/c/c.js": "missing", "app": "[node_modules package.json]", "app/node_modules/c/c.js": "c",
	})
	if got := look(view, "node_modules/lost"); !strings.HasSuffix(got, "install it again") {
		t.Errorf("a lost pack gives %q", got)
	}
	if err := view.Apply(vfs.Edit{Path: vfs.Workspace.Path("node_modules/a/a.js")}); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a write gives %v", err)
	}
	if files, err := view.Copy(vfs.Workspace.Path("node_modules/a/lib"), vfs.Workspace.Path("vendor")); files != 2 || err != nil {
		t.Errorf("copied %d, %v", files, err)
	}
	expect(t, p.store.LinksOnly(view), map[string]string{"node_modules": "[b]", "vendor/x y.js": "xy"})
	if err := p.store.Clear(t.Context()); err != nil {
		t.Fatal(err)
	}
	if size, err := p.store.Size(); size != 0 || err != nil {
		t.Errorf("%d bytes are left, %v", size, err)
	}
	expect(t, p.view(t), map[string]string{"node_modules": "[b]"})
}

func TestPathsLeadWhereTheSystemsLinksDo(t *testing.T) {
	owners := []string{".", "p", "q"}
	p := open(t, map[string]string{"package.json": `{"workspaces":[]}`, "f": "", "p/f": "", "q/f": "", "node_modules/": "", "p/node_modules/": "", "q/node_modules/": ""}, nil)
	root, _ := filepath.EvalSymlinks(p.Dir)
	twin := t.TempDir()
	twin, _ = filepath.EvalSymlinks(twin)
	if err := os.CopyFS(twin, os.DirFS(root)); err != nil {
		t.Fatal(err)
	}
	var slots []string
	for _, owner := range owners {
		slots = append(slots, filepath.Join(owner, "node_modules/a"), filepath.Join(owner, "node_modules/b"))
	}
	rapid.Check(t, func(r *rapid.T) {
		p.links = rapid.MapOf(rapid.SampledFrom(slots), rapid.SampledFrom(slices.Concat(owners, slots))).Draw(r, "links")
		for name, target := range p.links {
			if err := os.Symlink(filepath.Join(twin, target), filepath.Join(twin, name)); err != nil {
				r.Fatal(err)
			}
			defer os.Remove(filepath.Join(twin, name))
		}
		name := filepath.Join(append(rapid.SliceOfN(rapid.SampledFrom(slots), 1, 3).Draw(r, "way"), "f")...)
		want, missing := filepath.EvalSymlinks(filepath.Join(twin, name))
		view := p.view(t)
		_, err := view.Stat(vfs.Workspace.Path(name))
		if got := view.Real(vfs.Workspace.Path(name)).Name; (err == nil) != (missing == nil) || err == nil && filepath.Join(twin, got) != want {
			r.Fatalf("%s leads to %s (%v), want %s (%v)", name, got, err, want, missing)
		}
	})
}
