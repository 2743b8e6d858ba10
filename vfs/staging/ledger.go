package staging

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"tabkeel/vfs"
	"tabkeel/vfs/records"
)

const (
	// format is the version of what docs/storage.md describes.
	format = 1
	// maxRecent is how far a reader can fall behind before it reads every entry again.
	maxRecent = 32
	// maxSteps is the same for the commits that change history, and the most snapshots that one of them names.
	maxSteps = 6
)

// head is the record that tells a reader whether its index is current.
type head struct {
	Format   int      `json:"format"`
	Revision int64    `json:"revision"`          // counts every entry ever written or removed
	Time     int64    `json:"time"`              // of the last commit, in Unix milliseconds; it only rises
	Recent   []string `json:"recent"`            // the paths of the last revisions, oldest first
	History  int64    `json:"history,omitempty"` // the time of the last commit that changed a snapshot
	// Steps are the last commits that did, oldest first, so that another tab reads only their snapshots.
	Steps []historyStep `json:"steps,omitempty"`
}

// historyStep names the snapshots that one commit changed, when History was After.
type historyStep struct {
	After int64    `json:"after"`
	IDs   []string `json:"ids"`
}

func (h head) same(other head) bool { return h.Revision == other.Revision && h.Time == other.Time }

// ledger keeps the index in records.
type ledger struct {
	store  records.Store
	prefix string
	yield  func()
}

func newLedger(config vfs.Config) ledger {
	return ledger{config.Records, vfs.Prefix(config.ID), config.Yield}
}

func (l ledger) key(name string) string { return l.prefix + "staged/" + name }

func (l ledger) head(ctx context.Context) (head, error) {
	var h head
	data, err := l.store.Get(ctx, l.prefix+"head")
	if err != nil || data == nil {
		return h, err
	}
	err = json.Unmarshal(data, &h)
	if h.Format > format {
		return h, fmt.Errorf("%w: a newer Tabkeel saved this workspace (format %d); reload the page or upgrade", vfs.ErrStorage, h.Format)
	}
	if err != nil {
		return h, damaged("head")
	}
	return h, nil
}

func damaged(name string) error {
	return fmt.Errorf("%w: the staging record %q is damaged; clearing this site's data drops it, with all else that the site stores", vfs.ErrStorage, name)
}

// catchUp returns an index that matches the records, or x with an error. The caller holds the lock.
func (l ledger) catchUp(ctx context.Context, x *index) (*index, error) {
	h, err := l.head(ctx)
	if err != nil || h.same(x.head) {
		return x, err
	}
	var found []records.Record
	next := x
	if behind := h.Revision - x.head.Revision; (behind > 0 || behind == 0 && h.History == h.Time) && behind <= int64(len(h.Recent)) {
		for _, name := range h.Recent[len(h.Recent)-int(behind):] {
			value, err := l.store.Get(ctx, l.key(name))
			if err != nil {
				return x, err
			}
			found = append(found, records.Record{Key: l.key(name), Value: value})
		}
	} else {
		next = newIndex()
		if found, err = l.store.Scan(ctx, l.key("")); err != nil {
			return x, err
		}
	}
	for _, record := range found {
		l.yield()
		name := strings.TrimPrefix(record.Key, l.key(""))
		var e *entry
		if name == "." || !fs.ValidPath(name) || record.Value != nil && json.Unmarshal(record.Value, &e) != nil {
			return x, damaged(name)
		}
		next.set(name, e)
	}
	next.snapshots, next.kept = x.snapshots, x.kept
	if h.History != x.head.History {
		if err := l.catchUpHistory(ctx, next, x.head.History, h.Steps); err != nil {
			return x, err
		}
	}
	next.head = h
	return next, nil
}

func (l ledger) snapshotKey(id string) string { return l.prefix + "history/" + id }

// runningKey marks a snapshot whose call has not ended. Under the lock, that means that its tab died.
func (l ledger) runningKey(id string) string { return l.prefix + "running/" + id }

func (l ledger) running(ctx context.Context, id string) (bool, error) {
	mark, err := l.store.Get(ctx, l.runningKey(id))
	return mark != nil, err
}

// endRun only deletes, which a browser allows even at a full quota.
func (l ledger) endRun(ctx context.Context, id string) {
	_ = l.store.Commit(ctx, records.Delete(l.runningKey(id))) // Nothing else is left to try.
}

func (l ledger) dropSnapshots(ctx context.Context, ids map[string]bool) error {
	var ops []records.Op
	for id := range ids {
		ops = append(ops, records.Delete(l.snapshotKey(id)))
	}
	return l.store.Commit(ctx, ops...)
}

// catchUpHistory reads the snapshots that have changed since the commit at known, or all if steps do not reach back to it.
func (l ledger) catchUpHistory(ctx context.Context, x *index, known int64, steps []historyStep) error {
	first := slices.IndexFunc(steps, func(step historyStep) bool { return step.After == known })
	if first < 0 {
		snapshots, err := l.snapshots(ctx)
		if err == nil {
			x.setSnapshots(snapshots)
		}
		return err
	}
	changed := map[string]snapshot{}
	for _, step := range steps[first:] {
		for _, id := range step.IDs {
			s := snapshot{ID: id}
			data, err := l.store.Get(ctx, l.snapshotKey(id))
			if err != nil {
				return err
			}
			if data != nil && json.Unmarshal(data, &s) != nil {
				return damaged("history/" + id)
			}
			changed[id] = s
		}
	}
	for _, s := range changed {
		x.setSnapshot(s)
	}
	return nil
}

// snapshots reads the history. Ids are times of equal length, so the oldest comes first.
func (l ledger) snapshots(ctx context.Context) ([]*snapshot, error) {
	found, err := l.store.Scan(ctx, l.snapshotKey(""))
	if err != nil {
		return nil, err
	}
	snapshots := make([]*snapshot, len(found))
	for i, record := range found {
		l.yield()
		if snapshots[i] = new(snapshot); json.Unmarshal(record.Value, snapshots[i]) != nil {
			return nil, damaged(strings.TrimPrefix(record.Key, l.prefix))
		}
	}
	return snapshots, nil
}

// save stores the entries of names, the snapshots of ids, the head and ops, in one commit.
func (l ledger) save(ctx context.Context, x *index, names []string, ids map[string]bool, now int64, ops []records.Op) error {
	for _, name := range names {
		l.yield()
		op := records.Delete(l.key(name))
		if e := x.entries[name]; e != nil {
			data, err := json.Marshal(e)
			if err != nil {
				return err
			}
			op = records.Put(l.key(name), data)
		}
		ops = append(ops, op)
	}
	history, steps := x.head.History, x.head.Steps
	if len(ids) > maxSteps {
		steps = nil
	} else if len(ids) > 0 {
		steps = append(slices.Clone(steps[max(0, len(steps)-maxSteps+1):]), historyStep{history, slices.Sorted(maps.Keys(ids))})
	}
	for id := range ids {
		op, mark := records.Delete(l.snapshotKey(id)), records.Delete(l.runningKey(id))
		if s := x.snapshot(id); s != nil {
			data, err := json.Marshal(s)
			if err != nil {
				return err
			}
			if op = records.Put(l.snapshotKey(id), data); s.running {
				mark = records.Put(l.runningKey(id), []byte("true"))
			}
		}
		ops, history = append(ops, op, mark), now
	}
	recent := append(append([]string{}, x.head.Recent...), names[max(0, len(names)-maxRecent):]...)
	h := head{format, x.head.Revision + int64(len(names)), now, recent[max(0, len(recent)-maxRecent):], history, steps}
	data, err := json.Marshal(h)
	if err != nil {
		return err
	}
	// An abort in mid-commit would leave its outcome unknown.
	if err := l.store.Commit(context.WithoutCancel(ctx), append(ops, records.Put(l.prefix+"head", data))...); err != nil {
		return err
	}
	x.head = h
	return nil
}
