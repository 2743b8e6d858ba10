package vfs

import (
	"errors"
	"io/fs"
)

// Edit writes or deletes one file.
type Edit struct {
	Path   Path
	Data   []byte
	Delete bool
	// Before, if not nil, is what the caller read. The edit fails with ErrChanged if the file differs now.
	Before []byte
	// New says that the caller found no file. The edit fails with ErrChanged if there is one now.
	New bool
	// Rewrite says that Data is not made from Before, but takes its place whole.
	Rewrite bool
	// From is the workspace file that this one was renamed from, so that both are reviewed as one move.
	From Path
}

// edit applies one Edit.
func (t *transaction) edit(e Edit) error {
	w := t.store(e.Path.Store)
	switch info, err := w.Stat(e.Path.Name); {
	case err == nil && info.IsDir():
		return ErrIsDir
	case missing(err) && e.Before != nil:
		return ErrChanged
	case err != nil && (e.Delete || !errors.Is(err, fs.ErrNotExist)):
		return err
	}
	if e.Before != nil || e.New {
		if same, err := w.holds(e.Path.Name, e.Before); err != nil {
			return err
		} else if !same {
			return ErrChanged
		}
	}
	if e.Delete {
		return w.remove(e.Path.Name, false)
	}
	if err := checkSize(int64(len(e.Data))); err != nil {
		return err
	}
	origin := ""
	if e.From.Store == Workspace {
		origin = t.staged.origin(e.From.Name)
	}
	return w.write(e.Path.Name, e.Data, origin)
}
