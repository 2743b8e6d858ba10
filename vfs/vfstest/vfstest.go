// Package vfstest gives tests a workspace on the real disk.
package vfstest

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	hackpados "github.com/hack-pad/hackpadfs/os"
	"golang.org/x/text/unicode/norm"

	"tabkeel/vfs"
	"tabkeel/vfs/records/recordstest"
	"tabkeel/vfs/staging"
)

// Workspace is an open workspace in temporary folders.
type Workspace struct {
	FS *staging.Workspace
	// Config opens the same storage again.
	Config vfs.Config
	// Dir holds the workspace's files.
	Dir string
}

// New makes a workspace that holds files, by path. A path may start with
// agent:// or assets://, and one that ends in a slash is an empty folder.
func New(t testing.TB, files map[string]string) *Workspace {
	t.Helper()
	root := t.TempDir()
	backend := func(name string) vfs.Backend {
		dir := filepath.Join(root, name)
		must(t, os.Mkdir(dir, 0o750))
		host := hackpados.NewFS()
		inside, err := host.FromOSPath(dir)
		must(t, err)
		sub, err := host.Sub(inside)
		must(t, err)
		b, ok := sub.(vfs.Backend)
		if !ok {
			t.Fatalf("%T is not a backend", sub)
		}
		return b
	}
	memory := recordstest.NewMemory()
	w := &Workspace{Dir: filepath.Join(root, "workspace"), Config: vfs.Config{
		ID: "test", Name: "workspace", Records: memory, Locks: memory, Normalize: norm.NFC.String, Decompose: norm.NFD.String,
		Workspace: backend("workspace"), Agent: backend("agent"), Assets: backend("assets"), Blobs: backend("blobs"),
		Packages: backend("packages"), PackagesAt: "test/packages",
	}}
	for name, content := range files {
		p, err := vfs.ParsePath(name)
		if err != nil {
			p = vfs.Path{Store: vfs.Workspace, Name: name} // A disk can hold names that no tool can use.
		}
		file := filepath.Join(root, string(p.Store), p.Name)
		if name[len(name)-1] == '/' {
			must(t, os.MkdirAll(file, 0o750))
			continue
		}
		must(t, os.MkdirAll(filepath.Dir(file), 0o750))
		must(t, os.WriteFile(file, []byte(content), 0o600))
	}
	var err error
	w.FS, err = staging.Open(t.Context(), w.Config)
	must(t, err)
	return w
}

// Contents returns every file of fsys by path, and every empty folder with a slash after its name.
func Contents(fsys fs.FS) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		delete(files, filepath.ToSlash(filepath.Dir(name))+"/")
		if e.IsDir() {
			files[name+"/"] = ""
			return nil
		}
		data, err := fs.ReadFile(fsys, name)
		files[name] = string(data)
		return err
	})
	return files, err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
