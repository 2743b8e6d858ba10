package staging

import (
	"context"
	"errors"

	"tabkeel/vfs"
)

// BlobBytes measures the stored contents. What a staged change shares with a snapshot counts as staged.
func (w *Workspace) BlobBytes(ctx context.Context) (staged, history int64, err error) {
	f := w.state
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
