package vfs

import (
	"context"
	"slices"
)

// lockDisk takes the locks of this workspace and of those that share its files,
// in one order so that no two wait for each other.
func (f *FS) lockDisk(ctx context.Context, lock func(context.Context, string) (func(), error)) (func(), error) {
	names := []string{f.ledger.prefix}
	for _, id := range f.config.Overlaps {
		names = append(names, newLedger(Config{ID: id}).prefix)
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
func (f *FS) updateDisk(ctx context.Context, fn func(*transaction) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	unlock, err := f.lockDisk(ctx, f.config.Locks.Lock)
	if err != nil {
		return err
	}
	return f.transact(ctx, unlock, fn)
}
