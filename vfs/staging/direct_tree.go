package staging

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"tabkeel/vfs"
)

// The actions of snapshots that are neither an accept nor an undo.
const (
	actionRename = "rename"
	actionDelete = "delete"
)

// Rename moves a file or folder on disk, as a snapshot. The changes that are
// staged at or under it go along.
func (f *Direct) Rename(ctx context.Context, from, to string) error {
	return f.direct(ctx, func(t *transaction) error {
		if err := t.checkTarget(from, to); err != nil {
			return vfs.PathError("rename to", to, err)
		}
		err := t.takeOffDisk(from, to)
		if err != nil && !errors.Is(err, ErrOnlyStaged) {
			return err
		}
		// What is left has no file on disk to follow.
		moved := map[string]string{}
		for name := range f.index.entries {
			if vfs.Within(name, from) {
				moved[name] = to + name[len(from):]
			}
		}
		t.follow(moved)
		t.wrote(to)
		t.written = append(t.written, from)
		return nil
	}, from, to)
}

// Delete removes a file or folder from the disk, as a snapshot. The changes
// that are staged at or under it stay.
func (f *Direct) Delete(ctx context.Context, name string) error {
	return f.direct(ctx, func(t *transaction) error {
		if err := t.takeOffDisk(name, ""); err != nil {
			return err
		}
		t.written = append(t.written, name)
		if _, err := f.config.Workspace.Stat(name); err == nil {
			return fmt.Errorf("%s is still there: something was put in it meanwhile", name)
		}
		return nil
	}, name)
}

func (t *transaction) checkTarget(from, to string) error {
	if strings.HasPrefix(vfs.Fold(to), vfs.Fold(from)+"/") {
		return vfs.BadPath(to, "it lies inside "+from)
	}
	if err := t.fs.disk.CheckCreatable(to); err != nil {
		return err
	}
	if vfs.Fold(from) != vfs.Fold(to) {
		return t.staged.unclaimed(to)
	}
	// A disk that ignores case answers for the new name with the old file.
	taken, err := t.staged.spelledOnDisk(to)
	if err == nil && (taken || t.fs.index.nodes[to] != nil) {
		return fs.ErrExist
	}
	return err
}

// takeOffDisk moves the tree at from through the journal, or deletes it if to is "".
func (t *transaction) takeOffDisk(from, to string) error {
	action := actionRename
	if to == "" {
		action = actionDelete
	}
	items, err := t.fs.tree(t.ctx, t.staged.disk, from)
	if n := t.fs.index.nodes[from]; vfs.Missing(err) && n != nil && !n.isGone() {
		return vfs.PathError(action, from, ErrOnlyStaged)
	} else if err != nil {
		return err
	}
	if err := t.fs.disk.CheckWhole(from, items, t.fs.index.has); err != nil {
		return err
	}
	units, err := t.unitsOf(items, from, to)
	if err != nil {
		return err
	}
	steps, err := t.planUnstaged(units)
	if err == nil {
		err = cmp.Or(firstFailure(snapshot{Action: action}, steps), firstConflict(action, steps))
	}
	if err == nil && items[0].Folder {
		err = t.tryWhole(from, steps)
	}
	if err != nil {
		return err
	}
	t.scope = from
	id := t.nextID()
	err = cmp.Or(t.carryOut(steps, snapshot{Action: action}, &Accepted{}), firstConflict(action, steps))
	if err != nil && slices.ContainsFunc(steps, func(s *step) bool { return !s.done }) && !t.backOut(id, to, steps) {
		return fmt.Errorf("%w; a part of it was done and could not be taken back, so look at the history", err)
	}
	return err
}

// backOut undoes a rename or delete that stopped halfway, and reports whether nothing of it is left.
func (t *transaction) backOut(id, to string, steps []*step) bool {
	if t.dirty() {
		// Its own record could not be stored, so neither could an undo's.
		return !slices.ContainsFunc(steps, func(s *step) bool { return s.done })
	}
	t.scope = to
	for _, s := range steps {
		if to != "" && s.unsure && !s.done {
			acceptance{t, t.fs.config.Workspace}.prune(path.Dir(s.name))
		}
	}
	half := t.fs.index.snapshot(id)
	if half == nil || len(half.Files) == 0 {
		return true
	}
	var result Accepted
	undo := t.nextID()
	if t.reverse(id, half.Files, &result) != nil || len(result.Applied) < len(half.Files) || len(half.Pending) > 0 {
		return false
	}
	t.putSnapshot(snapshot{ID: id})
	t.putSnapshot(snapshot{ID: undo})
	_ = t.commit() // Otherwise history shows both, which is true too.
	return true
}

func (t *transaction) unitsOf(items []vfs.Item, from, to string) (units []unit, err error) {
	for _, it := range items {
		if err := t.fs.pause(t.ctx); err != nil {
			return nil, err
		}
		if it.Folder && !it.Empty {
			continue // It comes and goes with what it holds.
		}
		source, target := path.Join(from, it.Name), path.Join(to, it.Name)
		found, err := t.staged.onDisk(source, version{}, true)
		if err == nil {
			err = vfs.CheckSize(found.Size)
		}
		if err != nil {
			return nil, vfs.PathError("read", source, err)
		}
		if to == "" || it.Folder {
			units = append(units, unit{name: source, entry: entry{Base: found}})
			source = ""
		}
		if to != "" {
			u := unit{name: target, entry: entry{Staged: found}}
			if source != "" {
				u.source, u.carried, u.leads = source, found, true
			}
			units = append(units, u)
		}
	}
	return units, nil
}

func firstConflict(action string, steps []*step) error {
	for _, s := range steps {
		if s.conflict != "" {
			return vfs.PathError(action, s.name, fmt.Errorf("%w. %s", vfs.ErrChanged, s.conflict))
		}
	}
	return nil
}

// follow gives staged changes the new paths of their files. One whose new path
// has a change of its own stays where it is.
func (t *transaction) follow(moved map[string]string) {
	if len(moved) == 0 {
		return
	}
	x := t.fs.index
	for name, e := range maps.Clone(x.entries) {
		next := *e
		if to := moved[e.From]; to != "" {
			next.From = to
		}
		if to := moved[name]; to != "" && x.entries[to] == nil {
			t.drop(name)
			t.set(to, next)
		} else if next != *e {
			t.set(name, next)
		}
	}
}
