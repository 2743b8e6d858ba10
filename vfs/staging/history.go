package staging

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"tabkeel/vfs"
	"tabkeel/vfs/staging/ledger"
)

// Snapshot is what one accept, undo, rename, delete or save did to the disk.
type Snapshot struct {
	ID string `json:"id"`
	// Time is in Unix milliseconds.
	Time  int64    `json:"time"`
	Paths []string `json:"paths"`
	// Undone says that all of it has been taken back.
	Undone bool `json:"undone,omitempty"`
	// Undoes is the id of the snapshot that this one took back.
	Undoes string `json:"undoes,omitempty"`
	// Action is set for what the person did through agent.files, and to "discard" for staged work or uploads that a call took away.
	Action string `json:"action,omitempty" jsonschema:"enum=rename,enum=delete,enum=save,enum=discard"`
}

func noSnapshot(id string) error { return fmt.Errorf("%w: %.40q", ErrNoSnapshot, id) }

func (ws *state) findSnapshot(ctx context.Context, id string) (s *ledger.Snapshot, err error) {
	err = ws.read(ctx, func(x *ledger.Index) error {
		if s = x.Snapshot(id); s == nil {
			return noSnapshot(id)
		}
		return nil
	})
	return s, err
}

// History is what was done to the disk, and the way back.
type History struct {
	*state
	programs *programs
}

// List gives the snapshots, newest first.
func (h History) List(ctx context.Context) ([]Snapshot, error) {
	return h.list(ctx, func(s *ledger.Snapshot) []ledger.Write { return s.Files })
}

// History lists the snapshots that changed something at or under root, newest
// first, with only those paths and none that the guard hides.
func (g Guarded) History(root vfs.Path) ([]Snapshot, error) {
	if err := g.view.Check(root, vfs.List); err != nil {
		return nil, err
	}
	return History{state: g.call.ws}.list(g.call.ctx, func(s *ledger.Snapshot) []ledger.Write { return g.visible(s, root) })
}

// list describes each snapshot by those of its writes that are shown.
func (h History) list(ctx context.Context, shown func(*ledger.Snapshot) []ledger.Write) ([]Snapshot, error) {
	var all []*ledger.Snapshot
	err := h.read(ctx, func(x *ledger.Index) error {
		all = x.Snapshots
		return nil
	})
	if err != nil {
		return nil, err
	}
	listed := []Snapshot{}
	for _, s := range slices.Backward(all) {
		entry := Snapshot{ID: s.ID, Time: s.Time, Undone: true, Undoes: s.Undoes, Action: s.Action}
		for _, w := range shown(s) {
			h.config.Yield()
			entry.Paths, entry.Undone = append(entry.Paths, w.Path), entry.Undone && w.Undone
			if w.From != "" {
				entry.Paths = append(entry.Paths, w.From)
			}
		}
		if slices.Sort(entry.Paths); entry.Paths != nil {
			listed = append(listed, entry)
		}
	}
	return listed, ctx.Err()
}

// visible returns the writes of s at or under root that the guard does not hide.
func (g Guarded) visible(s *ledger.Snapshot, root vfs.Path) []ledger.Write {
	return slices.DeleteFunc(slices.Clone(s.Files), func(w ledger.Write) bool {
		g.view.Yield()
		return !covers(root, w.Path, w.From) || g.checkAll(vfs.List, w.Path, w.From) != nil
	})
}

// covers reports whether the path of a change, or its source, is at or under p.
// The whole workspace stands for the other stores too.
func covers(p vfs.Path, name, source string) bool {
	if other := storePath(name); other.Store != vfs.Workspace {
		return p == vfs.Workspace.Path(".") || p.Store == other.Store && vfs.Within(other.Name, p.Name)
	}
	return p.Store == vfs.Workspace && (vfs.Within(name, p.Name) || source != "" && vfs.Within(source, p.Name))
}

// checkAll asks the guard about the path of a change and its source, if it has one.
func (g Guarded) checkAll(access vfs.Access, name, source string) error {
	err := g.view.Check(storePath(name), access)
	if err == nil && source != "" {
		err = g.view.Check(vfs.Workspace.Path(source), access)
	}
	return err
}

// reversed is the change that takes w back.
func reversed(w ledger.Write) unit {
	if w.From != "" {
		return unit{name: w.From, Entry: ledger.Entry{Staged: w.Carried}, source: w.Path, carried: w.After, leads: w.Leads}
	}
	return unit{name: w.Path, Entry: ledger.Entry{Base: w.After, Staged: w.Before}}
}

// Undo takes a snapshot back on disk, as a new snapshot. It merges with what
// has changed since, and leaves alone a file where that overlaps. Files that
// were taken back before are skipped.
func (h History) Undo(ctx context.Context, id string) (Accepted, error) {
	return h.apply(ctx, func(t *transaction, result *Accepted) error {
		result.Applied = result.Applied[:0]
		s := t.Index.Snapshot(id)
		if s == nil {
			return noSnapshot(id)
		}
		left := slices.DeleteFunc(slices.Clone(s.Files), func(w ledger.Write) bool { return w.Undone })
		if s.Action == ledger.ActionDiscard {
			back, blocked, err := t.bringBack(id, left)
			result.Applied, result.Conflicts = append(result.Applied, back...), append(result.Conflicts, blocked...)
			return err
		}
		return t.journal().reverse(id, left, result)
	})
}

// reverse takes writes of the snapshot id back on disk.
func (j journal) reverse(id string, writes []ledger.Write, result *Accepted) error {
	var units []unit
	for _, w := range writes {
		units = append(units, reversed(w))
	}
	sort.Slice(units, func(i, j int) bool { return units[i].name < units[j].name })
	steps, err := j.prepare(j.ws.overlayOf(units), units)
	if err != nil {
		return err
	}
	return j.carryOut(steps, ledger.Snapshot{Undoes: id}, result)
}

// Clear drops every finished snapshot.
func (h History) Clear(ctx context.Context) error {
	return h.update(ctx, (*transaction).ClearHistory)
}
