package api

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs/staging"
)

// UndoParams names a snapshot.
type UndoParams struct {
	ID string `json:"id"`
}

func (r *runtime) listHistory(ctx context.Context, _ Nothing) ([]staging.Snapshot, error) {
	return r.files.History.List(ctx)
}

func (r *runtime) undo(ctx context.Context, params UndoParams) (staging.Accepted, error) {
	result, err := r.files.History.Undo(ctx, params.ID)
	if len(result.Applied) == 0 {
		return result, forReviewer(err)
	}
	var note strings.Builder
	fmt.Fprintf(&note, "The user undid snapshot %s, which changed %d of the files. Read them again before you rely on them.\n", params.ID, len(result.Applied))
	for _, name := range result.Applied[:min(len(result.Applied), notedFiles)] {
		if r.modelMayRead(name) {
			note.WriteString("- " + name + "\n")
		}
	}
	return result, errors.Join(forReviewer(err), r.tellOf(ctx, "undone", note.String()))
}

// orNoUndo gives its own code to the one refusal that a person may overrule.
func orNoUndo(err error) error {
	if errors.Is(err, staging.ErrNoUndo) {
		return tools.Fail(tools.NoUndo, err.Error(), "Free some space or clear the history, or repeat the call with withoutUndo.")
	}
	return err
}
