package staging

import (
	"bytes"
	"errors"
	"io/fs"
	"path"

	"tabkeel/vfs"
	"tabkeel/vfs/staging/ledger"
)

// writer changes one store within a transaction. Its user has checked that a write is not onto a folder.
type writer interface {
	vfs.Writer
	// holds reports whether the file at name is data, or for nil, whether there is none.
	holds(name string, data []byte) (bool, error)
	// write makes the folders above name. origin is where on disk a moved file came from.
	write(name string, data []byte, origin string) error
}

// transaction is the vfs.Transaction that stages what is written to the workspace, and writes the other stores in place.
type transaction struct {
	*ledger.Tx
	ws     *state
	staged stagedWriter
	// written are the paths that changed on disk.
	written []string
}

func (t *transaction) store(s vfs.Store) writer {
	switch s {
	case vfs.Agent:
		return directWriter{t.ws.config.Agent, t}
	case vfs.Assets:
		return directWriter{t.ws.config.Assets, t}
	default:
		return t.staged
	}
}

// directWriter writes straight to a store that is not the user's own.
type directWriter struct {
	vfs.Backend
	t *transaction
}

// remember notes how to bring back the file at name, or its absence.
func (w directWriter) remember(name string) error {
	old, _, err := vfs.ReadLimited(w, name)
	switch {
	case err == nil:
		w.t.OnRollBack(func() { _ = w.WriteFile(name, old, vfs.FilePerm) })
	case errors.Is(err, fs.ErrNotExist):
		w.t.OnRollBack(func() { _ = w.Backend.Remove(name) })
	default:
		return err
	}
	return nil
}

func (w directWriter) holds(name string, data []byte) (bool, error) {
	now, _, err := vfs.ReadLimited(w, name)
	if vfs.Missing(err) {
		return data == nil, nil
	}
	return data != nil && bytes.Equal(now, data), err
}

func (w directWriter) write(name string, data []byte, _ string) error {
	if err := w.Mkdir(path.Dir(name)); err != nil {
		return err
	}
	if err := w.remember(name); err != nil {
		return err
	}
	return w.WriteFile(name, data, vfs.FilePerm)
}

func (w directWriter) Mkdir(name string) error {
	if _, err := w.Stat(name); name == "." || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := w.Mkdir(path.Dir(name)); err != nil {
		return err
	}
	w.t.OnRollBack(func() { _ = w.Backend.Remove(name) })
	return w.Backend.Mkdir(name, vfs.FolderPerm)
}

func (w directWriter) Remove(name string, folder bool) error {
	if folder {
		w.t.OnRollBack(func() { _ = w.Backend.Mkdir(name, vfs.FolderPerm) })
	} else if err := w.remember(name); err != nil {
		return err
	}
	return w.Backend.Remove(name)
}
