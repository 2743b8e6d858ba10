// Package staging holds changes to the workspace back until they are accepted,
// writes them through a journal, and keeps the history that can take them back.
package staging

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"tabkeel/vfs"
	"tabkeel/vfs/listing"
	"tabkeel/vfs/records"
)

// Workspace is an open workspace. It is safe for concurrent use, and several can share the same storage.
type Workspace struct {
	Changes *Changes
	History History
	Direct  *Direct

	state  *state
	stores *vfs.Stores
}

// state is the index of staged changes and snapshots, which the parts of a workspace read and change by transactions.
type state struct {
	config vfs.Config
	disk   vfs.Disk
	ledger ledger
	blobs  blobs

	// mu guards index. A writer takes the workspace's lock first.
	mu    sync.RWMutex
	index *index

	programStarts sync.Map // by hash, whether a blob starts as a program does

	started atomic.Bool

	noticesMu  sync.Mutex
	notices    []Notice // of what was finished or rolled back at the start
	unfinished []Notice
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
	f := &state{config: config, disk: config.Disk(), ledger: newLedger(config), blobs: blobs{config.Blobs}, index: newIndex()}
	_ = config.GitLocks().Clear(ctx) // The next start or commit tries again.
	if err := f.start(ctx); err != nil {
		return nil, err
	}
	stores := &vfs.Stores{Config: config, Disk: f.disk}
	if config.Watcher != nil {
		stores.Listings = &listing.Cache{Disk: config.Workspace, Watcher: config.Watcher}
	}
	return &Workspace{&Changes{state: f, failures: map[string]failedChange{}}, History{f}, &Direct{state: f}, f, stores}, nil
}

// View returns the stores behind guard. A nil guard allows everything.
func (w *Workspace) View(ctx context.Context, guard vfs.Guard) *vfs.View {
	reader := &merged{ctx: ctx, fs: w.state, conflicts: new(conflicts)}
	return w.stores.View(ctx, layer{merged: reader, changes: w.Changes}, guard)
}

// start recovers and sweeps, once. A busy or frozen tab must not keep this one
// from opening, so while another holds the lock that is left for a later call.
func (f *state) start(ctx context.Context) error {
	if f.started.Load() {
		return nil
	}
	unlock, err := f.lockDisk(ctx, f.config.Locks.TryLock)
	if errors.Is(err, records.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	return f.transact(ctx, unlock, func(t *transaction) error {
		f.started.Store(true)
		f.blobs.sweep(f.index)
		t.recover()
		t.rollBack()
		return nil
	})
}

// transact runs fn as the only writer, on an index that is up to date, and then unlocks.
func (f *state) transact(ctx context.Context, unlock func(), fn func(*transaction) error) (err error) {
	var t *transaction
	defer func() {
		if t != nil && t.changed {
			f.config.OnChange()
		}
		if t != nil && len(t.written) > 0 && f.config.OnWrite != nil {
			f.config.OnWrite(t.written)
		}
	}()
	defer unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.index, err = f.ledger.catchUp(ctx, f.index); err != nil {
		return err
	}
	defer f.noteUnfinished()
	t = f.begin(ctx)
	defer t.end()
	if err := fn(t); err != nil {
		return err
	}
	return t.commit()
}

// refresh learns what other tabs have staged. With no news it costs one record.
func (f *state) refresh(ctx context.Context) error {
	stored, err := f.ledger.head(ctx)
	if err != nil {
		return err
	}
	f.mu.RLock()
	current := f.index.head.same(stored)
	f.mu.RUnlock()
	if current {
		return nil
	}
	return f.update(ctx, func(*transaction) error { return nil })
}

// update runs fn as one transaction: all of it is kept, or none.
func (f *state) update(ctx context.Context, fn func(*transaction) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	unlock, err := f.config.Locks.Lock(ctx, f.ledger.prefix)
	if err != nil {
		return err
	}
	return f.transact(ctx, unlock, fn)
}

// pause is one step of a long loop: it lets an abort arrive, and reports it.
func (f *state) pause(ctx context.Context) error {
	f.config.Yield()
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
func (f *state) tree(ctx context.Context, r vfs.Reader, name string) ([]vfs.Item, error) {
	return vfs.Tree(ctx, r, vfs.Workspace.Path(name), f.config.Yield)
}

// lockDisk takes the locks of this workspace and of those that share its files,
// in one order so that no two wait for each other.
func (f *state) lockDisk(ctx context.Context, lock func(context.Context, string) (func(), error)) (func(), error) {
	names := []string{f.ledger.prefix}
	for _, id := range f.config.Overlaps {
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
func (f *state) updateDisk(ctx context.Context, fn func(*transaction) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	unlock, err := f.lockDisk(ctx, f.config.Locks.Lock)
	if err != nil {
		return err
	}
	return f.transact(ctx, unlock, fn)
}
