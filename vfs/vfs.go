// Package vfs gives tools a guarded view of the workspace, agent and assets
// stores, and holds their changes to the workspace back until they are accepted.
package vfs

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"tabkeel/vfs/checkout"
	"tabkeel/vfs/records"
)

const (
	// MaxFileSize is the largest file that can be read, written, moved or deleted.
	MaxFileSize = 64 << 20
	// MaxFolderEntries is the most files and folders that one move, copy or delete takes.
	MaxFolderEntries = 50_000
)

// FS is one workspace with its staged changes. It is safe for concurrent use,
// and several can share the same storage.
type FS struct {
	config Config
	ledger ledger
	blobs  blobs

	// mu guards index and failures. A writer takes the workspace's lock first.
	mu       sync.RWMutex
	index    *index
	failures map[string]failedChange

	previewsMu sync.Mutex
	previews   map[[2]string]preview // by the hashes of both sides

	programStarts sync.Map // by hash, whether a blob starts as a program does

	started atomic.Bool

	watchOnce sync.Once
	mirror    mirror
	creations creations
	checkouts *checkout.Reader

	noticesMu  sync.Mutex
	notices    []Notice // of what was finished or rolled back at the start
	unfinished []Notice
}

// Open finds the changes that were staged in config's storage before, and
// finishes an accept or undo that was cut short. Notices says how that went.
func Open(ctx context.Context, config Config) (*FS, error) {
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
	f := &FS{config: config, ledger: newLedger(config), blobs: blobs{config.Blobs}, index: newIndex(), failures: map[string]failedChange{}}
	f.checkouts = config.Checkouts()
	_ = config.GitLocks().Clear(ctx) // The next start or commit tries again.
	if err := f.start(ctx); err != nil {
		return nil, err
	}
	return f, nil
}

// start recovers and sweeps, once. A busy or frozen tab must not keep this one
// from opening, so while another holds the lock that is left for a later call.
func (f *FS) start(ctx context.Context) error {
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
func (f *FS) transact(ctx context.Context, unlock func(), fn func(*transaction) error) (err error) {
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
func (f *FS) refresh(ctx context.Context) error {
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
func (f *FS) update(ctx context.Context, fn func(*transaction) error) error {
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
func (f *FS) pause(ctx context.Context) error {
	f.config.Yield()
	return ctx.Err()
}
