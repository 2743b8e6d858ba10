package api

import (
	"context"

	"tabkeel/vfs"
)

// UndoParams names a snapshot.
type UndoParams struct {
	ID string `json:"id"`
}

func (r *runtime) listHistory(ctx context.Context, _ Nothing) ([]vfs.Snapshot, error) {
	return r.files.History(ctx)
}

func (r *runtime) undo(ctx context.Context, params UndoParams) (vfs.Accepted, error) {
	return r.files.Undo(ctx, params.ID)
}
