// Package vfs gives tools a guarded view of the workspace, agent and assets
// stores, and holds their changes to the workspace back until they are accepted.
package vfs

import (
	"context"
	"errors"
	"sync"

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

	// mu guards index. A writer takes the workspace's lock first.
	mu    sync.RWMutex
	index *index

	previewsMu sync.Mutex
	previews   map[[2]string]preview // by the hashes of both sides
}

// Open finds the changes that were staged in config's storage before.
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
	f := &FS{config: config, ledger: newLedger(config), blobs: blobs{config.Blobs}, index: newIndex()}
	unlock, err := config.Locks.TryLock(ctx, f.ledger.prefix)
	if errors.Is(err, records.ErrHeld) {
		// A busy or frozen tab must not keep this one from starting. The first use loads the index.
		return f, nil
	}
	if err != nil {
		return nil, err
	}
	defer unlock()
	if f.index, err = f.ledger.catchUp(ctx, f.index); err != nil {
		return nil, err
	}
	f.blobs.sweep(f.index)
	return f, nil
}

// locked runs fn as the only writer, on an index that is up to date.
func (f *FS) locked(ctx context.Context, fn func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	unlock, err := f.config.Locks.Lock(ctx, f.ledger.prefix)
	if err != nil {
		return err
	}
	defer unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.index, err = f.ledger.catchUp(ctx, f.index); err != nil {
		return err
	}
	return fn()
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
	return f.locked(ctx, func() error { return nil })
}

// update runs fn as one transaction: all of it is kept, or none.
func (f *FS) update(ctx context.Context, fn func(*transaction) error) error {
	var changed bool
	err := f.locked(ctx, func() (err error) {
		t := f.begin(ctx)
		defer t.end()
		if err = fn(t); err == nil {
			changed, err = t.commit()
		}
		return err
	})
	if changed {
		f.config.OnChange()
	}
	return err
}

// pause is one step of a long loop: it lets an abort arrive, and reports it.
func (f *FS) pause(ctx context.Context) error {
	f.config.Yield()
	return ctx.Err()
}
