package vfs

import (
	"context"
	"fmt"
	"io/fs"
)

// This file, create.go, save.go and direct_tree.go are the person's own hand: nothing here is staged or guarded.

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
	return f.updateDisk(ctx, func(t *transaction) error {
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

// Mkdir makes a folder on disk, with those above it, unless it is there.
func (f *FS) Mkdir(ctx context.Context, name string) error {
	return f.direct(ctx, func(t *transaction) error {
		if info, err := t.staged.Stat(name); err == nil && !info.IsDir() {
			return pathError("create", name, fs.ErrExist)
		}
		if err := f.checkCreatable(name); err != nil {
			return err
		}
		if err := f.config.Workspace.MkdirAll(name, folderPerm); err != nil {
			return pathError("create", name, err)
		}
		t.wrote(name)
		return nil
	}, name)
}

// DeleteWithoutUndo is Delete for a person who has heard that history cannot keep a copy.
func (f *FS) DeleteWithoutUndo(ctx context.Context, name string) error {
	return f.direct(ctx, func(t *transaction) error {
		items, err := f.tree(ctx, f.config.Workspace, Path{Workspace, name})
		if err == nil {
			err = f.checkWhole(t.staged.overlay, name, items)
		}
		if err != nil {
			return err
		}
		t.written = append(t.written, name)
		return pathError("delete", name, f.config.Workspace.RemoveAll(name))
	}, name)
}

// wrote notes a path that is now on disk, which a staged deletion of its folder must not hide.
func (t *transaction) wrote(name string) {
	t.written = append(t.written, name)
	if t.fs.index.entries[name] == nil {
		t.confirmFolders(name)
	}
}
