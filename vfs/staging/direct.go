package staging

import (
	"context"
	"fmt"
	"io/fs"

	"tabkeel/vfs"
)

// Direct is the person's own hand on the disk: nothing that it does is staged or guarded.
type Direct struct {
	*state
	creations creations
}

// Side is one of the states that a workspace file has at the same time.
type Side string

// The sides. A file without a staged change is the same on all.
const (
	OnDisk   Side = "disk"
	AsStaged Side = "staged"
	// AsBase is what the staged change was made from.
	AsBase Side = "base"
)

// ReadSide returns one side of a workspace file, or ErrTooLarge past limit.
func (f *Direct) ReadSide(ctx context.Context, name string, side Side, limit int64) ([]byte, error) {
	if err := vfs.Workspace.Path(name).Validate(); err != nil {
		return nil, err
	}
	data, err := readStaged(&merged{ctx: ctx, fs: f.state}, name, func(o overlay, name string) ([]byte, error) {
		if side != AsStaged {
			base := o.index.baseOf(name)
			if o.index = newIndex(); side == AsBase && base != nil {
				o.index.set(name, &entry{Staged: *base})
			}
		}
		if info, err := o.Stat(name); err != nil {
			return nil, err
		} else if info.Size() > limit {
			return nil, fmt.Errorf("%w: the limit is %d MiB", vfs.ErrTooLarge, limit>>20)
		}
		return o.ReadFile(name)
	})
	return data, vfs.PathError("open", name, err)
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
func (f *state) direct(ctx context.Context, fn func(*transaction) error, names ...string) error {
	if err := vfs.CheckNames(names...); err != nil {
		return err
	}
	return f.updateDisk(ctx, func(t *transaction) error {
		if _, err := t.catchUpWithDisk(); err != nil {
			return err
		}
		return fn(t)
	})
}

// Mkdir makes a folder on disk, with those above it, unless it is there.
func (f *Direct) Mkdir(ctx context.Context, name string) error {
	return f.direct(ctx, func(t *transaction) error {
		if info, err := t.staged.Stat(name); err == nil && !info.IsDir() {
			return vfs.PathError("create", name, fs.ErrExist)
		}
		if err := f.disk.CheckCreatable(name); err != nil {
			return err
		}
		if err := f.config.Workspace.MkdirAll(name, vfs.FolderPerm); err != nil {
			return vfs.PathError("create", name, err)
		}
		t.wrote(name)
		return nil
	}, name)
}

// DeleteWithoutUndo is Delete for a person who has heard that history cannot keep a copy.
func (f *Direct) DeleteWithoutUndo(ctx context.Context, name string) error {
	return f.direct(ctx, func(t *transaction) error {
		items, err := f.tree(ctx, f.config.Workspace, name)
		if err == nil {
			err = f.disk.CheckWhole(name, items, f.index.has)
		}
		if err != nil {
			return err
		}
		t.written = append(t.written, name)
		return vfs.PathError("delete", name, f.config.Workspace.RemoveAll(name))
	}, name)
}

// wrote notes a path that is now on disk, which a staged deletion of its folder must not hide.
func (t *transaction) wrote(name string) {
	t.written = append(t.written, name)
	if t.fs.index.entries[name] == nil {
		t.confirmFolders(name)
	}
}
