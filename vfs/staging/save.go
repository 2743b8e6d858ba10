package staging

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"tabkeel/vfs"
)

const actionSave = "save"

// noUndo explains a failure to store what an undo would need, which comes before anything is changed.
func noUndo(err error) error {
	if errors.Is(err, vfs.ErrStorage) {
		return fmt.Errorf("%w: %w", ErrNoUndo, vfs.Cause(err))
	}
	return err
}

// Save replaces a file on disk with what compose makes of its bytes, which are
// nil if there is no file, as a snapshot. A staged change takes the save in
// where the two merge, and is otherwise left to show as a conflict.
func (f *Direct) Save(ctx context.Context, name string, compose func(old []byte) ([]byte, error)) error {
	return f.save(ctx, name, compose, (*transaction).saveInHistory)
}

// SaveWithoutUndo is Save for a person who has heard of ErrNoUndo. It stores nothing in the browser.
func (f *Direct) SaveWithoutUndo(ctx context.Context, name string, compose func(old []byte) ([]byte, error)) error {
	return f.save(ctx, name, compose, func(t *transaction, name string, found version, _, data []byte) error {
		// Another program takes no lock, and merging may have taken a while.
		if err := (acceptance{t, f.config.Workspace}).unchanged(name, found); err != nil {
			return err
		}
		if err := f.config.Workspace.MkdirAll(path.Dir(name), vfs.FolderPerm); err != nil {
			return err
		}
		return f.config.Workspace.WriteFile(name, data, vfs.FilePerm)
	})
}

// saver puts data in the place of old, the bytes of what was found at name.
type saver func(t *transaction, name string, found version, old, data []byte) error

func (f *Direct) save(ctx context.Context, name string, compose func(old []byte) ([]byte, error), store saver) error {
	return f.direct(ctx, func(t *transaction) error {
		var found version
		old, info, err := vfs.ReadLimited(f.config.Workspace, name)
		if err == nil {
			old = append([]byte{}, old...)
			found = version{Hash: vfs.Hash(old), Size: info.Size(), Time: info.ModTime().UnixMilli()}
		} else if old = nil; !vfs.Missing(err) {
			return vfs.PathError("save", name, err)
		}
		data, err := compose(old)
		if err != nil || old != nil && bytes.Equal(old, data) {
			return err
		}
		if err = vfs.CheckSize(int64(len(data))); err == nil {
			err = store(t, name, found, old, data)
		}
		if err == nil {
			t.wrote(name)
		}
		return vfs.PathError("save", name, err)
	}, name)
}

func (t *transaction) saveInHistory(name string, found version, old, data []byte) error {
	saved, err := t.keep(data, 0)
	if err != nil {
		return noUndo(err)
	}
	if !t.holds(found) {
		if err := t.storeCopy(found, old); err != nil {
			return err
		}
	}
	s := &step{unit: unit{name: name, entry: entry{Base: found, Staged: saved}}, found: found, before: found}
	err = t.carryOut([]*step{s}, snapshot{Action: actionSave}, &Accepted{})
	if !s.done {
		return cmp.Or(err, vfs.ErrChanged)
	}
	t.rollBack() // If the last commit failed, the file is saved all the same, and the journal gives history its row later.
	return nil
}
