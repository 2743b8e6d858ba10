package vfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
)

// item is a file or folder in a tree, named relative to the tree's root.
type item struct {
	name   string
	folder bool
	empty  bool // a folder with nothing in it
}

// tree lists root and everything under it, parents first.
func (f *FS) tree(ctx context.Context, r reader, root Path) ([]item, error) {
	info, err := r.Stat(root.Name)
	if err != nil {
		return nil, pathError("open", root.String(), err)
	}
	items := []item{{name: ".", folder: info.IsDir()}}
	for i := 0; i < len(items); i++ {
		if !items[i].folder {
			continue
		}
		if err := f.pause(ctx); err != nil {
			return nil, err
		}
		folder := root.Join(items[i].name)
		entries, err := r.ReadDir(folder.Name)
		if err != nil {
			return nil, pathError("open", folder.String(), err)
		}
		items[i].empty = len(entries) == 0
		for _, e := range entries {
			items = append(items, item{name: path.Join(items[i].name, e.Name()), folder: e.IsDir()})
		}
		if len(items) > MaxFolderEntries {
			return nil, fmt.Errorf("%s: %w: it holds over %d files and folders; take it in parts", root, ErrTooLarge, MaxFolderEntries)
		}
	}
	return items, nil
}

func countFiles(items []item) (n int) {
	for _, it := range items {
		if !it.folder {
			n++
		}
	}
	return n
}

// vacant fails unless something new can be put at p.
func (t *transaction) vacant(p Path) error { return vacant(t.store(p.Store), p.Name) }

func vacant(r reader, name string) error {
	_, err := r.Stat(name)
	switch {
	case err == nil:
		return fs.ErrExist
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}

// removeTree removes items, the tree at root.
func (t *transaction) removeTree(root Path, items []item) error {
	if root.Store == Workspace {
		if err := t.fs.checkWhole(t.staged.overlay, root.Name, items); err != nil {
			return err
		}
	}
	return t.removeItems(root, items)
}

// removeItems removes children first.
func (t *transaction) removeItems(root Path, items []item) error {
	for _, it := range slices.Backward(items) {
		if err := t.fs.pause(t.ctx); err != nil {
			return err
		}
		p := root.Join(it.name)
		if err := t.store(p.Store).remove(p.Name, it.folder); err != nil {
			return pathError("delete", p.String(), err)
		}
	}
	return nil
}

// copyTree copies items to a vacant place. With moving set, the copies remember their origins.
func (t *transaction) copyTree(from, to Path, items []item, moving bool) error {
	for _, it := range items {
		if err := t.fs.pause(t.ctx); err != nil {
			return err
		}
		source, target := from.Join(it.name), to.Join(it.name)
		var err error
		switch {
		case !it.folder:
			var data []byte
			if data, _, err = readLimited(t.store(from.Store), source.Name); err != nil {
				return pathError("read", source.String(), err)
			}
			origin := ""
			if moving && from.Store == Workspace {
				origin = t.staged.origin(source.Name)
				// A save since the read must not pass for the move's base.
				if same, err := t.staged.holds(source.Name, append([]byte{}, data...)); err != nil || !same {
					return pathError("read", source.String(), cmp.Or(err, ErrChanged))
				}
			}
			if err = t.store(to.Store).write(target.Name, data, origin); err == nil && moving {
				t.credit(source, target)
			}
		case it.empty || to.Store == Workspace && t.fs.index.entries[target.Name].wasFolder():
			// Other folders are implied by the files in them.
			err = t.store(to.Store).mkdir(target.Name)
			if err == nil && moving && from.Store == Workspace && to.Store == Workspace {
				t.noteOrigin(source.Name, target.Name)
			}
		}
		if err != nil {
			return pathError("write", target.String(), err)
		}
	}
	return nil
}

// noteOrigin ties a folder that a move has staged to the one on disk, so that neither is accepted without the other.
func (t *transaction) noteOrigin(source, target string) {
	if e := t.fs.index.entries[target]; e != nil && t.fs.config.Medium != InBrowser {
		moved := *e
		moved.From = t.staged.origin(source)
		t.set(target, moved)
	}
}

// wasFolder reports an entry that takes a folder on disk away.
func (e *entry) wasFolder() bool { return e != nil && e.Base.Folder }

// transfer copies or moves items, the tree at from.
func (t *transaction) transfer(from, to Path, items []item, move bool) error {
	if from.Store == to.Store && from != to && within(to.Name, from.Name) {
		return badPath(to.String(), "it lies inside "+from.String())
	}
	if from.Store == Workspace {
		if err := t.fs.checkWhole(t.staged.overlay, from.Name, items); err != nil {
			return err
		}
	}
	if move && from.Store == Workspace && to.Store == Workspace && from != to && fold(from.Name) == fold(to.Name) {
		// Marking the source makes the target its twin, which a case-insensitive disk no longer answers for.
		t.fs.index.reach(from.Name)
		defer func() { t.fs.index.set(from.Name, t.fs.index.entries[from.Name]) }()
	}
	if err := t.vacant(to); err != nil {
		return pathError("write", to.String(), err)
	}
	if err := t.copyTree(from, to, items, move); err != nil || !move {
		return err
	}
	return t.removeItems(from, items)
}
