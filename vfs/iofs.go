package vfs

import (
	"errors"
	"io/fs"

	"github.com/hack-pad/hackpadfs"

	"tabkeel/vfs/wholefile"
)

// Store returns one store as a hackpadfs file system, guarded and staged like
// the view itself, for code that is written against io/fs.
func (v *View) Store(s Store) Backend { return storeFS{v, s} }

type storeFS struct {
	view  *View
	store Store
}

func (s storeFS) path(name string) Path { return Path{s.store, name} }

// fail gives an error the form that io/fs promises.
func (s storeFS) fail(op, name string, err error) error {
	if errors.Is(err, ErrBadPath) {
		err = errors.Join(hackpadfs.ErrInvalid, err)
	}
	return PathError(op, name, err)
}

// change runs fn on name if the guard allows a write to it.
func (s storeFS) change(op, name string, fn func(Transaction, Writer) error) error {
	p := s.path(name)
	err := s.view.Check(p, Write)
	if err == nil {
		err = s.view.update([]Edit{{Path: p, Delete: true}}, func(t Transaction) error { return fn(t, t.Store(s.store)) })
	}
	return s.fail(op, name, err)
}

// needParent fails unless the folder above name exists.
func (s storeFS) needParent(w Writer, name string) error {
	_, err := w.Stat(s.path(name).Dir().Name)
	return err
}

func (s storeFS) Open(name string) (fs.File, error) {
	return s.OpenFile(name, hackpadfs.FlagReadOnly, 0)
}

func (s storeFS) OpenFile(name string, flag int, perm fs.FileMode) (fs.File, error) {
	return wholefile.Open(s, name, flag, perm)
}

func (s storeFS) Stat(name string) (fs.FileInfo, error) {
	info, err := s.view.Stat(s.path(name))
	return info, s.fail("stat", name, err)
}

func (s storeFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := s.view.ReadDir(s.path(name))
	if errors.Is(err, ErrNotDir) {
		return nil, s.fail("readdir", name, err)
	}
	return entries, s.fail("open", name, err)
}

func (s storeFS) ReadFile(name string) ([]byte, error) {
	data, err := s.view.ReadFile(s.path(name))
	return data, s.fail("open", name, err)
}

func (s storeFS) WriteFile(name string, data []byte, _ fs.FileMode) error {
	return s.change("open", name, func(t Transaction, w Writer) error {
		if err := s.needParent(w, name); err != nil {
			return err
		}
		return t.Apply(Edit{Path: s.path(name), Data: data})
	})
}

func (s storeFS) Mkdir(name string, _ fs.FileMode) error {
	return s.change("mkdir", name, func(t Transaction, w Writer) error {
		if err := s.needParent(w, name); err != nil {
			return err
		}
		if err := Vacant(w, name); err != nil {
			return err
		}
		return w.Mkdir(name)
	})
}

func (s storeFS) MkdirAll(name string, perm fs.FileMode) error {
	info, err := s.Stat(name)
	if Missing(err) && name != "." {
		if err := s.MkdirAll(s.path(name).Dir().Name, perm); err != nil {
			return err
		}
		if err = s.Mkdir(name, perm); !errors.Is(err, fs.ErrExist) {
			return err
		}
		info, err = s.Stat(name)
	}
	if err == nil && !info.IsDir() {
		err = ErrNotDir
	}
	return s.fail("mkdir", name, err)
}

func (s storeFS) Remove(name string) error {
	return s.change("remove", name, func(_ Transaction, w Writer) error {
		if name == "." {
			return hackpadfs.ErrInvalid
		}
		info, err := w.Stat(name)
		if err != nil {
			return err
		}
		if info.IsDir() {
			if entries, err := w.ReadDir(name); err != nil {
				return err
			} else if len(entries) > 0 {
				return hackpadfs.ErrNotEmpty
			}
		}
		return w.Remove(name, info.IsDir())
	})
}

func (s storeFS) RemoveAll(name string) error {
	_, err := s.view.Delete(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.fail("removeall", name, err)
}

// Rename differs from View.Move as os.Rename does: a file replaces a file, and no parent is made.
func (s storeFS) Rename(oldName, newName string) error {
	from, to := s.path(oldName), s.path(newName)
	_, err := s.view.onTree(from, []need{{from, Read}, {from, Write}, {to, Write}}, &to, func(t Transaction, items []Item) error {
		w := t.Store(s.store)
		if err := s.needParent(w, newName); err != nil {
			return err
		}
		if info, err := w.Stat(newName); err == nil && !info.IsDir() && !items[0].Folder {
			if from == to {
				return nil
			}
			if Fold(oldName) != Fold(newName) {
				if err := w.Remove(newName, false); err != nil {
					return err
				}
			}
		}
		return t.Transfer(from, to, items, true)
	})
	if err != nil {
		return &hackpadfs.LinkError{Op: "rename", Old: oldName, New: newName, Err: Cause(s.fail("rename", oldName, err))}
	}
	return nil
}
