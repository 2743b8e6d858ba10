package staging

import (
	"context"
	"maps"
	"path"
	"slices"

	"tabkeel/vfs"
	"tabkeel/vfs/diff"
)

// Accepted says what became of each selected change.
type Accepted struct {
	// Applied are now on disk.
	Applied []string `json:"applied"`
	// Conflicts are still staged, and their files are as they were.
	Conflicts []string `json:"conflicts"`
	// Failed could not be written. They too are still staged, and no later start writes them.
	Failed []Unwritten `json:"failed,omitempty"`
}

// Unwritten is a file that could not be written.
type Unwritten struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Accept writes the selected changes to disk: all of them for a nil selection,
// none for an empty one. It merges a file that changed on disk meanwhile, or
// leaves it alone. Files that cannot be written are an error only if all are.
// With an error it also returns what was applied before; the rest stays staged.
func (f *Changes) Accept(ctx context.Context, selection []Selection) (Accepted, error) {
	return f.apply(ctx, func(t *transaction, result *Accepted) error {
		// A caller that tries again after a failure may name what did reach the disk.
		result.Applied = slices.DeleteFunc(result.Applied, func(name string) bool {
			return selection != nil && !slices.ContainsFunc(selection, func(s Selection) bool { return vfs.Within(name, s.Path) })
		})
		selection = slices.DeleteFunc(slices.Clone(selection), func(s Selection) bool {
			return f.index.nodes[s.Path] == nil && slices.ContainsFunc(result.Applied, func(name string) bool { return vfs.Within(name, s.Path) })
		})
		units, err := f.index.selected(selection)
		if err != nil {
			return err
		}
		for i, u := range units {
			if u.asked.Hunks != nil && !u.stale() {
				if units[i].part, _, err = t.split(u, true); err != nil {
					return err
				}
			}
		}
		steps, err := planner{f.overlay(), f.state, t}.plan(ctx, units)
		if err != nil {
			return err
		}
		defer f.rememberFailures(t, steps)
		t.holdBackBrokenFolders(steps)
		return t.carryOut(steps, snapshot{}, result)
	})
}

// failedChange is why the last accept of a change, as it was then, could not write it.
type failedChange struct {
	entry  *entry
	reason string
}

// failure says why a step's change cannot be checked now, or could not be written. It needs f.mu.
func (f *Changes) failure(s *step) string {
	if s.failure != nil {
		return s.reason()
	}
	if old := f.failures[s.name]; old.entry != nil && *old.entry == s.was {
		return old.reason
	}
	return ""
}

// rememberFailures keeps the reasons for the list of changes, since only a write finds most of them out.
func (f *Changes) rememberFailures(t *transaction, steps []*step) {
	maps.DeleteFunc(f.failures, func(name string, _ failedChange) bool { return f.index.entries[name] == nil })
	for _, s := range steps {
		if delete(f.failures, s.name); s.failure != nil && !s.done {
			f.failures[s.name], t.changed = failedChange{f.index.entries[s.name], s.reason()}, true
		}
	}
}

// apply runs an accept or an undo. fn finds in result what an earlier one wrote without a record.
func (f *state) apply(ctx context.Context, fn func(*transaction, *Accepted) error) (Accepted, error) {
	result := Accepted{Applied: []string{}, Conflicts: []string{}}
	err := f.updateDisk(ctx, func(t *transaction) error {
		written, err := t.catchUpWithDisk()
		if err != nil {
			return err
		}
		result.Applied = append(result.Applied, written...)
		return fn(t, &result)
	})
	slices.Sort(result.Applied)
	return result, err
}

// advance moves the staged changes past a write that has reached the disk.
func (t *transaction) advance(w write) {
	x := t.fs.index
	if w.Was == nil {
		t.rebase(w.Path, w.After)
		return
	}
	if e := x.entries[w.From]; e != nil && e.Staged.exists() {
		t.set(w.From, entry{Staged: e.Staged, From: e.From})
	} else {
		t.settle(w.From)
	}
	if e := x.entries[w.Path]; e != nil && !e.Staged.same(w.Took) {
		w.Took.Time = 0 // The disk may hold more than this, so its time proves nothing.
		t.set(w.Path, entry{Base: w.Took, Staged: e.Staged})
		t.rebase(w.Path, w.After)
	} else {
		t.settle(w.Path)
	}
	if w.After.exists() {
		t.confirmFolders(w.Path)
	}
}

// rebase puts the staged change of name on what the disk now holds, if the two
// merge. If not, it keeps its base, and the next accept reports the conflict.
func (t *transaction) rebase(name string, disk version) {
	e := t.fs.index.entries[name]
	if e == nil || !e.Base.isFile() || !e.Staged.isFile() || !disk.isFile() || e.Base.same(disk) {
		return
	}
	data, err := t.fs.blobs.all(e.Base, disk, e.Staged)
	if err != nil {
		return
	}
	if m := diff.Merge(data[0], data[1], data[2], t.fs.config.Yield); m.Why == "" {
		if staged, err := t.keep(m.Data, t.now); err == nil {
			disk.Time = 0
			t.set(name, entry{Base: disk, Staged: staged, From: e.From})
		}
	}
}

// settle forgets changes, and the folders above them that were staged only for their sake.
func (t *transaction) settle(names ...string) {
	for _, name := range names {
		if name == "" {
			continue
		}
		t.drop(name)
		for above := path.Dir(name); above != "."; above = path.Dir(above) {
			if n := t.fs.index.nodes[above]; n != nil && n.entry != nil && len(n.children) == 0 &&
				!n.entry.Base.isFile() && !n.entry.Staged.isFile() {
				t.drop(above)
			}
		}
	}
}

// confirmFolders forgets what was staged for the folders above a path that is now on disk.
func (t *transaction) confirmFolders(name string) {
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if e := t.fs.index.entries[above]; e != nil && !e.Base.isFile() && !e.Staged.isFile() {
			t.drop(above)
		}
	}
}
