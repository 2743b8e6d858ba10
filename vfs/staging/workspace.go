// Package staging holds changes to the workspace back until they are accepted,
// writes them through a journal, and keeps the history that can take them back.
package staging

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"tabkeel/vfs"
	"tabkeel/vfs/listing"
	"tabkeel/vfs/records"
	"tabkeel/vfs/staging/aside"
	"tabkeel/vfs/staging/ledger"
	"tabkeel/vfs/staging/placement"
)

// Workspace is an open workspace. It is safe for concurrent use, and several can share the same storage.
type Workspace struct {
	Changes *Changes
	History History
	Direct  *Direct

	state  *state
	stores *vfs.Stores
}

// state is what the parts of a workspace share.
type state struct {
	config     vfs.Config
	disk       vfs.Disk
	ledger     *ledger.Ledger
	blobs      ledger.Blobs
	placements placement.Store
	trial      aside.Trial
	notices    notices
	started    atomic.Bool
}

// Open finds the changes that were staged in config's storage before, and
// finishes an accept or undo that was cut short. Notices says how that went.
func Open(ctx context.Context, config vfs.Config) (*Workspace, error) {
	if config.ID == "" || config.Workspace == nil || config.Agent == nil || config.Assets == nil ||
		config.Blobs == nil || config.Records == nil || config.Locks == nil {
		return nil, errors.New("a workspace needs an id, four backends, records and locks")
	}
	if config.Yield == nil {
		config.Yield = func() {}
	}
	if config.OnChange == nil {
		config.OnChange = func() {}
	}
	ws := &state{config: config, disk: config.Disk(), blobs: ledger.Blobs{Backend: config.Blobs}}
	ws.placements = placement.Store{Disk: ws.disk, Records: config.Records, Prefix: vfs.Prefix(config.ID)}
	ws.trial = aside.Trial{Disk: ws.disk, Records: config.Records, Prefix: vfs.Prefix(config.ID), Notify: ws.notices.add}
	ws.ledger = ledger.New(config, ws.placements.Arrived)
	_ = config.GitLocks().Clear(ctx) // The next start or commit tries again.
	if err := ws.start(ctx); err != nil {
		return nil, err
	}
	stores := &vfs.Stores{Config: config, Disk: ws.disk}
	if config.Watcher != nil {
		stores.Listings = &listing.Cache{Disk: config.Workspace, Watcher: config.Watcher}
	}
	programs := &programs{disk: ws.disk, blobs: ws.blobs}
	changes := &Changes{state: ws, programs: programs, failures: map[string]failedChange{}}
	return &Workspace{changes, History{ws, programs}, &Direct{state: ws}, ws, stores}, nil
}

// View returns the stores behind guard. A nil guard allows everything.
func (w *Workspace) View(ctx context.Context, guard vfs.Guard) *vfs.View {
	reader := &merged{ctx: ctx, ws: w.state, conflicts: new(conflicts)}
	return w.stores.View(ctx, layer{merged: reader, changes: w.Changes}, guard)
}

// start recovers and sweeps, once. A busy or frozen tab must not keep this one
// from opening, so while another holds the lock that is left for a later call.
func (ws *state) start(ctx context.Context) error {
	if ws.started.Load() {
		return nil
	}
	unlock, err := ws.lockDisk(ctx, ws.config.Locks.TryLock)
	if errors.Is(err, records.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	return ws.transact(ctx, unlock, func(t *transaction) error {
		ws.started.Store(true)
		t.Sweep()
		_, _ = journal{t: t}.endUnfinished(true) // A failure leaves the journal for the next try.
		t.RollBack()
		return nil
	})
}

// transact runs fn as the only writer, and then unlocks.
func (ws *state) transact(ctx context.Context, unlock func(), fn func(*transaction) error) error {
	t := &transaction{ws: ws}
	defer func() {
		if t.Tx != nil && t.Changed {
			ws.config.OnChange()
		}
		if len(t.written) > 0 && ws.config.OnWrite != nil {
			ws.config.OnWrite(t.written)
		}
	}()
	defer unlock()
	defer ws.ledger.Read(ws.notices.noteUnfinished)
	return ws.ledger.Transact(ctx, func(tx *ledger.Tx) error {
		t.Tx, t.staged = tx, stagedWriter{ws.overlay(tx.Index), t, map[string]bool{}, map[string]ledger.Entry{}}
		t.staged.spellings = map[string]map[string]bool{}
		return fn(t)
	})
}

// refresh learns what other tabs have staged.
func (ws *state) refresh(ctx context.Context) error {
	if current, err := ws.ledger.Current(ctx); current || err != nil {
		return err
	}
	return ws.update(ctx, func(*transaction) error { return nil })
}

// read runs fn on an index that is up to date, for a review or the history.
func (ws *state) read(ctx context.Context, fn func(*ledger.Index) error) (err error) {
	if err = ws.start(ctx); err == nil {
		err = ws.refresh(ctx)
	}
	if err == nil {
		ws.ledger.Read(func(x *ledger.Index) { err = fn(x) })
	}
	return err
}

// update runs fn as one transaction: all of it is kept, or none.
func (ws *state) update(ctx context.Context, fn func(*transaction) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	unlock, err := ws.config.Locks.Lock(ctx, vfs.Prefix(ws.config.ID))
	if err != nil {
		return err
	}
	return ws.transact(ctx, unlock, fn)
}

// pause is one step of a long loop: it lets an abort arrive, and reports it.
func (ws *state) pause(ctx context.Context) error {
	ws.config.Yield()
	return ctx.Err()
}

// The failures that callers tell apart, beside those of vfs.
var (
	// ErrOnlyStaged reports a file or folder that is not on disk yet.
	ErrOnlyStaged = errors.New("it is only staged, and not on disk")
	// ErrStale reports a staged change that is no longer the revision that was reviewed.
	ErrStale = errors.New("the change is no longer the one that was reviewed")
	// ErrBadSelection reports a selection that does not fit its change.
	ErrBadSelection = errors.New("invalid selection")
	// ErrNoSnapshot reports an id that history never had, or has pruned.
	ErrNoSnapshot = errors.New("history has no such snapshot")
	// ErrNoUndo refuses a write for which history cannot store what an undo needs. It comes with ErrStorage.
	ErrNoUndo = errors.New("history cannot keep a copy, so this could not be undone and was not done")
)

// tree lists the workspace at and under name, as r has it.
func (ws *state) tree(ctx context.Context, r vfs.Reader, name string) ([]vfs.Item, error) {
	return vfs.Tree(ctx, r, vfs.Workspace.Path(name), ws.config.Yield)
}

// lockDisk takes the locks of this workspace and of those that share its files,
// in one order so that no two wait for each other.
func (ws *state) lockDisk(ctx context.Context, lock func(context.Context, string) (func(), error)) (func(), error) {
	names := []string{vfs.Prefix(ws.config.ID)}
	for _, id := range ws.config.Overlaps {
		names = append(names, vfs.Prefix(id))
	}
	slices.Sort(names)
	var held []func()
	unlockAll := func() {
		for _, unlock := range slices.Backward(held) {
			unlock()
		}
	}
	for _, name := range slices.Compact(names) {
		unlock, err := lock(ctx, name)
		if err != nil {
			unlockAll()
			return nil, err
		}
		held = append(held, unlock)
	}
	return unlockAll, nil
}

// updateDisk is update for a transaction that writes to the user's files.
func (ws *state) updateDisk(ctx context.Context, fn func(*transaction) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	unlock, err := ws.lockDisk(ctx, ws.config.Locks.Lock)
	if err != nil {
		return err
	}
	return ws.transact(ctx, unlock, fn)
}

// Size measures the stored records and contents of the staged changes and of the history.
func (w *Workspace) Size(ctx context.Context) (staged, history int64, err error) {
	err = w.state.update(ctx, func(t *transaction) error {
		staged, history, err = t.Size()
		return err
	})
	return staged, history, err
}

// Erasure deletes the records of a workspace's staged changes and history, in the commit that it is given to.
func Erasure(id string) records.Op { return records.DeletePrefix(vfs.Prefix(id)) }
