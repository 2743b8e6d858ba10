package vfstest

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hack-pad/hackpadfs"

	"tabkeel/vfs"
	"tabkeel/vfs/staging"
)

// NewRealFolder is New for a workspace that is shown as Chromium shows a folder on Linux.
// Tests put links, pipes and modes in Dir themselves.
func NewRealFolder(t testing.TB, files map[string]string) *Workspace {
	t.Helper()
	w := New(t, files)
	w.Config.Workspace, w.Config.Medium = realFolder{w.Config.Workspace, w.Dir}, vfs.UnixFolder
	var err error
	w.FS, err = staging.Open(t.Context(), w.Config)
	must(t, err)
	return w
}

// realFolder hides links and refused names, shows a named pipe as an empty file, makes no
// .git, makes files 600 and folders 700, and keeps a mode only where the browser's move does.
type realFolder struct {
	vfs.Backend
	dir string
}

func (d realFolder) host(name string) string { return filepath.Join(d.dir, name) }

// reach fails for a name that the browser cannot use.
func (d realFolder) reach(name string, creating bool) error {
	for ; name != "."; name = path.Dir(name) {
		info, absent := os.Lstat(d.host(name))
		_, refused := vfs.ParsePath(path.Base(name))
		link := absent == nil && info.Mode()&fs.ModeSymlink != 0
		switch {
		case refused != nil, link && creating:
			return &fs.PathError{Op: "open", Path: name, Err: vfs.ErrBadPath}
		case link:
			return &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		case creating && absent != nil && strings.EqualFold(path.Base(name), ".git"):
			return &fs.PathError{Op: "create", Path: name, Err: vfs.ErrStorage}
		}
	}
	return nil
}

func (d realFolder) Stat(name string) (fs.FileInfo, error) {
	if err := d.reach(name, false); err != nil {
		return nil, err
	}
	return d.Backend.Stat(name)
}

func (d realFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	if err := d.reach(name, false); err != nil {
		return nil, err
	}
	entries, err := d.Backend.ReadDir(name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return d.reach(path.Join(name, e.Name()), false) != nil }), err
}

func (d realFolder) ReadFile(name string) ([]byte, error) {
	if info, err := d.Stat(name); err != nil {
		return nil, err
	} else if info.Mode()&fs.ModeNamedPipe != 0 {
		return []byte{}, nil
	}
	return d.Backend.ReadFile(name)
}

func (d realFolder) WriteFile(name string, data []byte, _ fs.FileMode) error {
	if err := d.reach(name, true); err != nil {
		return err
	}
	if info, err := d.Stat(name); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		_ = d.Backend.Remove(name) // The swap file takes its place.
	}
	return d.Backend.WriteFile(name, data, 0o600)
}

func (d realFolder) Mkdir(name string, _ fs.FileMode) error {
	if err := d.reach(name, true); err != nil {
		return err
	}
	return d.Backend.Mkdir(name, 0o700)
}

func (d realFolder) MkdirAll(name string, _ fs.FileMode) error {
	if err := d.reach(name, true); err != nil {
		return err
	}
	return d.Backend.MkdirAll(name, 0o700)
}

func (d realFolder) Remove(name string) error {
	if err := d.reach(name, false); err != nil {
		return err
	}
	entries, _ := os.ReadDir(d.host(name))
	if len(entries) == 1 && entries[0].Type() == fs.ModeSymlink {
		if _, err := os.Stat(d.host(path.Join(name, entries[0].Name()))); err != nil {
			// Chromium takes a folder with only a dangling link for empty, and has no name for the failure.
			return &fs.PathError{Op: "remove", Path: name, Err: vfs.ErrStorage}
		}
	}
	return d.Backend.Remove(name)
}

func (d realFolder) Rename(from, to string) error {
	info, err := d.Stat(from)
	if err == nil {
		err = d.reach(to, true)
	}
	switch {
	case err != nil:
		return &hackpadfs.LinkError{Op: "rename", Old: from, New: to, Err: err}
	case info.IsDir():
		return &hackpadfs.LinkError{Op: "rename", Old: from, New: to, Err: hackpadfs.ErrNotImplemented}
	case vfs.UnixFolder.Renames(from, to, info.Size()):
		return d.Backend.Rename(from, to)
	}
	data, err := d.ReadFile(from)
	if err == nil {
		err = d.WriteFile(to, data, 0)
	}
	if err != nil {
		return err
	}
	return d.Remove(from)
}
