package vfs

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
)

// This file, create.go and direct_tree.go are the person's own hand: nothing here is staged or guarded.

// Side is one of the states that a workspace file has at the same time.
type Side string

// The sides. A file without a staged change is the same on all.
const (
	OnDisk   Side = "disk"
	AsStaged Side = "staged"
	// AsBase is what the staged change was made from.
	AsBase Side = "base"
)

// Version names a file's bytes.
func Version(data []byte) string { return hashOf(data) }

// ReadSide returns one side of a workspace file, or ErrTooLarge past limit.
func (f *FS) ReadSide(ctx context.Context, name string, side Side, limit int64) ([]byte, error) {
	if err := (Path{Workspace, name}).validate(); err != nil {
		return nil, err
	}
	data, err := readStaged(&staging{ctx: ctx, fs: f}, name, func(o overlay, name string) ([]byte, error) {
		if side != AsStaged {
			base := o.index.baseOf(name)
			if o.index = newIndex(); side == AsBase && base != nil {
				o.index.set(name, &entry{Staged: *base})
			}
		}
		if info, err := o.Stat(name); err != nil {
			return nil, err
		} else if info.Size() > limit {
			return nil, fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
		}
		return o.ReadFile(name)
	})
	return data, pathError("open", name, err)
}

// baseOf returns what the change staged at name was made from, or nil if there is no change.
func (x *index) baseOf(name string) *version {
	e := x.entries[name]
	if e == nil {
		return nil
	}
	if source := x.entries[e.From]; source != nil && !source.Staged.exists() && !e.Base.isFile() {
		return &source.Base
	}
	return &e.Base
}

// direct runs fn as the only writer, once what an interrupted accept wrote is on record.
func (f *FS) direct(ctx context.Context, fn func(*transaction) error, names ...string) error {
	if err := checkNames(names...); err != nil {
		return err
	}
	return f.update(ctx, func(t *transaction) error {
		if _, err := t.catchUpWithDisk(); err != nil {
			return err
		}
		return fn(t)
	})
}

func checkNames(names ...string) error {
	for _, name := range names {
		if name == "." {
			return badPath(name, "it is the whole workspace; name a file or folder in it")
		}
		if err := (Path{Workspace, name}).validate(); err != nil {
			return err
		}
	}
	return nil
}

// Save replaces a file on disk with what compose makes of its bytes, which are
// nil if there is no file. A staged change takes the save in where the two
// merge, and is otherwise left to show as a conflict.
func (f *FS) Save(ctx context.Context, name string, compose func(old []byte) ([]byte, error)) error {
	return f.direct(ctx, func(t *transaction) error {
		disk, found := f.config.Workspace, version{}
		old, info, err := readLimited(disk, name)
		if err == nil {
			old = append([]byte{}, old...)
			found = version{Hash: hashOf(old), Size: info.Size(), Time: info.ModTime().UnixMilli()}
		} else if old = nil; !missing(err) {
			return pathError("save", name, err)
		}
		data, err := compose(old)
		if err != nil || old != nil && bytes.Equal(old, data) {
			return err
		}
		// Another program takes no lock, and merging may have taken a while.
		if err := (acceptance{t, disk}).unchanged(name, found); err != nil {
			return pathError("save", name, err)
		}
		if err := t.put(name, data); err != nil {
			return err
		}
		if f.index.entries[name] != nil {
			// The file is saved. Without this blob the merge only waits for the accept.
			if saved, err := t.keep(data, 0); err == nil {
				t.rebase(name, saved)
			}
		}
		return nil
	}, name)
}

// Mkdir makes a folder on disk, with those above it, unless it is there.
func (f *FS) Mkdir(ctx context.Context, name string) error {
	return f.direct(ctx, func(t *transaction) error {
		if info, err := t.staged.Stat(name); err == nil && !info.IsDir() {
			return pathError("create", name, fs.ErrExist)
		}
		if err := f.config.Workspace.MkdirAll(name, folderPerm); err != nil {
			return pathError("create", name, err)
		}
		t.wrote(name)
		return nil
	}, name)
}

func (t *transaction) put(name string, data []byte) error {
	err := checkSize(int64(len(data)))
	if err == nil {
		err = t.staged.disk.MkdirAll(path.Dir(name), folderPerm)
	}
	if err == nil {
		err = t.staged.disk.WriteFile(name, data, filePerm)
	}
	if err == nil {
		t.wrote(name)
	}
	return pathError("write", name, err)
}

// wrote notes a path that is now on disk, which a staged deletion of its folder must not hide.
func (t *transaction) wrote(name string) {
	t.written = append(t.written, name)
	if t.fs.index.entries[name] == nil {
		t.confirmFolders(name)
	}
}
