package staging

import (
	"errors"
	"io/fs"
	"slices"

	"tabkeel/vfs"
)

// Restore stages the files at or under root as they were before a snapshot, all
// or none, and returns their paths. Those that the guard hides are left out.
func (g Guarded) Restore(id string, root vfs.Path) ([]string, error) {
	if err := g.view.Check(root, vfs.List); err != nil {
		return nil, err
	}
	all, err := g.call.fs.snapshots(g.call.ctx)
	if err != nil {
		return nil, err
	}
	s := (&index{snapshots: all}).snapshot(id)
	if s == nil {
		return nil, noSnapshot(id)
	}
	var names []string
	writes := g.visible(s, root)
	for _, w := range writes {
		for _, access := range [...]vfs.Access{vfs.Read, vfs.Write} {
			if err := g.checkAll(access, w.Path, w.From); err != nil {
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
	err = g.call.change(replaced, func(t *transaction) error {
		if t.fs.index.snapshot(id) == nil {
			return noSnapshot(id)
		}
		if s.Action != ActionDiscard {
			return t.restore(writes)
		}
		back, blocked, err := t.bringBack(id, writes)
		if names = back; err == nil && len(back) == 0 && len(blocked) > 0 {
			return vfs.PathError("restore", blocked[0], fs.ErrExist)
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
		if info, err := t.staged.Stat(w.Path); vfs.Missing(err) || w.Before.isFile() {
			continue
		} else if err != nil {
			return vfs.PathError("restore", w.Path, err)
		} else if !info.IsDir() {
			if err := t.staged.Remove(w.Path, false); err != nil {
				return vfs.PathError("restore", w.Path, err)
			}
		}
	}
	for i, w := range writes {
		if err := t.fs.pause(t.ctx); err != nil {
			return err
		}
		if u := w.reversed(); u.Staged.isFile() {
			if err := t.restoreFile(vfs.Workspace.Path(u.name), u.Staged, origins[i]); err != nil {
				return vfs.PathError("restore", u.name, err)
			}
		} else if u.Staged.Folder && vfs.Vacant(t.staged, u.name) == nil {
			if err := t.staged.Mkdir(u.name); err != nil {
				return vfs.PathError("restore", u.name, err)
			}
		}
	}
	return nil
}

func (t *transaction) restoreFile(p vfs.Path, v version, origin string) error {
	data, err := t.fs.blobs.verified(v)
	if err != nil {
		return err
	}
	info, err := t.staged.Stat(p.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil && info.IsDir() {
		items, err := t.fs.tree(t.ctx, t.staged, p.Name)
		if err != nil {
			return err
		}
		if vfs.CountFiles(items) > 0 {
			return vfs.ErrIsDir
		}
		if err := t.RemoveTree(p, items); err != nil {
			return err
		}
	}
	return t.staged.write(p.Name, data, origin)
}
