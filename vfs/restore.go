package vfs

import (
	"errors"
	"io/fs"
	"slices"
)

// Restore stages the files at or under root as they were before a snapshot, all
// or none, and returns their paths. Those that the guard hides are left out.
func (v *View) Restore(id string, root Path) ([]string, error) {
	if err := v.Check(root, List); err != nil {
		return nil, err
	}
	all, err := v.fs.snapshots(v.ctx)
	if err != nil {
		return nil, err
	}
	s := (&index{snapshots: all}).snapshot(id)
	if s == nil {
		return nil, noSnapshot(id)
	}
	var names []string
	writes := v.visible(s, root)
	for _, w := range writes {
		for _, access := range [...]Access{Read, Write} {
			if err := v.checkAll(access, w.Path, w.From); err != nil {
				return nil, err
			}
		}
		if names = append(names, w.Path); w.From != "" {
			names = append(names, w.From)
		}
	}
	slices.Sort(names)
	replaced := func(t *transaction) ([]write, error) {
		if s.Action == ActionDiscard {
			return nil, nil // bringBack keeps it.
		}
		return t.stagedAt(names), nil
	}
	err = v.change(replaced, func(t *transaction) error {
		if t.fs.index.snapshot(id) == nil {
			return noSnapshot(id)
		}
		if s.Action != ActionDiscard {
			return t.restore(writes)
		}
		back, blocked, err := t.bringBack(id, writes)
		if names = back; err == nil && len(back) == 0 && len(blocked) > 0 {
			return pathError("restore", blocked[0], fs.ErrExist)
		}
		return err
	})
	return names, err
}

// restore removes before it writes, since a file may have taken a folder's place.
func (t *transaction) restore(writes []write) error {
	origins := make([]string, len(writes))
	for i, w := range writes {
		if w.From != "" {
			origins[i] = t.staged.origin(w.Path)
		}
		if info, err := t.staged.Stat(w.Path); missing(err) || w.Before.isFile() {
			continue
		} else if err != nil {
			return pathError("restore", w.Path, err)
		} else if !info.IsDir() {
			if err := t.staged.remove(w.Path, false); err != nil {
				return pathError("restore", w.Path, err)
			}
		}
	}
	for i, w := range writes {
		if err := t.fs.pause(t.ctx); err != nil {
			return err
		}
		if u := w.reversed(); u.Staged.isFile() {
			if err := t.restoreFile(Path{Workspace, u.name}, u.Staged, origins[i]); err != nil {
				return pathError("restore", u.name, err)
			}
		} else if u.Staged.Folder && t.vacant(Path{Workspace, u.name}) == nil {
			if err := t.staged.mkdir(u.name); err != nil {
				return pathError("restore", u.name, err)
			}
		}
	}
	return nil
}

func (t *transaction) restoreFile(p Path, v version, origin string) error {
	data, err := t.fs.blobs.verified(v)
	if err != nil {
		return err
	}
	info, err := t.staged.Stat(p.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil && info.IsDir() {
		items, err := t.fs.tree(t.ctx, t.staged, p)
		if err != nil {
			return err
		}
		if countFiles(items) > 0 {
			return ErrIsDir
		}
		if err := t.removeTree(p, items); err != nil {
			return err
		}
	}
	return t.staged.write(p.Name, data, origin)
}
