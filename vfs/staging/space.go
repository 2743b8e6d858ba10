package staging

import (
	"context"
	"errors"

	"tabkeel/vfs"
	"tabkeel/vfs/records"
)

// Size measures the stored records and contents. What a staged change shares with a snapshot counts as staged.
func (w *Workspace) Size(ctx context.Context) (staged, history int64, err error) {
	f := w.state
	if staged, err = records.Size(ctx, f.ledger.store, f.ledger.key("")); err != nil {
		return 0, 0, err
	}
	if history, err = records.Size(ctx, f.ledger.store, f.ledger.snapshotKey("")); err != nil {
		return 0, 0, err
	}
	err = f.update(ctx, func(*transaction) error {
		entries, err := f.blobs.backend.ReadDir(".")
		for _, entry := range entries {
			if err := f.pause(ctx); err != nil {
				return err
			}
			info, err := entry.Info()
			if err != nil {
				return err
			}
			if f.index.uses[entry.Name()] > 0 {
				staged += info.Size()
			} else {
				history += info.Size()
			}
		}
		return err
	})
	return staged, history, err
}

// HasStaged reports whether any workspace, even a damaged one, has staged changes.
func HasStaged(ctx context.Context, store records.Store, id string) (bool, error) {
	staged, err := store.Scan(ctx, newLedger(vfs.Config{ID: id}).key(""))
	return len(staged) > 0, err
}

// Erasure deletes the records of a workspace's staged changes and history, in the commit that it is given to.
func Erasure(id string) records.Op { return records.DeletePrefix(vfs.Prefix(id)) }

// Clear drops every finished snapshot. An unfinished one is also the journal, and stays.
func (f History) Clear(ctx context.Context) error {
	return f.update(ctx, func(t *transaction) error {
		for _, s := range f.index.snapshots {
			if len(s.Pending) == 0 {
				t.putSnapshot(snapshot{ID: s.ID})
			}
		}
		if err := t.commit(); !errors.Is(err, vfs.ErrStorage) {
			return err
		}
		// A browser whose quota is full takes only deletions, which make room for the commit.
		if err := f.ledger.dropSnapshots(ctx, t.snapshotIDs); err != nil {
			return err
		}
		t.snapshotsBefore = f.index.snapshots
		for hash := range t.hashes {
			f.blobs.collect(f.index, hash)
		}
		return nil
	})
}
