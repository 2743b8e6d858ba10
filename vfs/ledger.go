package vfs

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"tabkeel/vfs/records"
)

const (
	// format is the version of what docs/storage.md describes.
	format = 1
	// maxRecent is how far a reader can fall behind before it reads every entry again.
	maxRecent = 32
)

// head is the record that tells a reader whether its index is current.
type head struct {
	Format   int      `json:"format"`
	Revision int64    `json:"revision"`          // counts every entry ever written or removed
	Time     int64    `json:"time"`              // of the last commit, in Unix milliseconds; it only rises
	Recent   []string `json:"recent"`            // the paths of the last revisions, oldest first
	History  int64    `json:"history,omitempty"` // the time of the last commit that changed a snapshot
}

func (h head) same(other head) bool { return h.Revision == other.Revision && h.Time == other.Time }

// ledger keeps the index in records.
type ledger struct {
	store  records.Store
	prefix string
	yield  func()
}

func newLedger(config Config) ledger {
	// Escaping keeps the keys of workspace "a" apart from those of "a/staged".
	return ledger{config.Records, "vfs/" + url.PathEscape(config.ID) + "/", config.Yield}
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
		return h, fmt.Errorf("%w: a newer Tabkeel saved this workspace (format %d); reload the page or upgrade", ErrStorage, h.Format)
	}
	if err != nil {
		return h, damaged("head")
	}
	return h, nil
}

func damaged(name string) error {
	return fmt.Errorf("%w: the staging record %q is damaged; clearing this site's data drops it, with all else that the site stores", ErrStorage, name)
}

// catchUp returns an index that matches the records, or x with an error. The caller holds the lock.
func (l ledger) catchUp(ctx context.Context, x *index) (*index, error) {
	h, err := l.head(ctx)
	if err != nil || h.same(x.head) {
		return x, err
	}
	snapshots := x.snapshots
	if h.History != x.head.History {
		if snapshots, err = l.snapshots(ctx); err != nil {
			return x, err
		}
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
	if next != x || h.History != x.head.History {
		next.setSnapshots(snapshots)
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

// save stores the entries of names, the snapshots of ids, and the head, in one commit.
func (l ledger) save(ctx context.Context, x *index, names []string, ids map[string]bool, now int64) error {
	ops := make([]records.Op, 0, len(names)+1)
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
	history := x.head.History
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
	h := head{format, x.head.Revision + int64(len(names)), now, recent[max(0, len(recent)-maxRecent):], history}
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
