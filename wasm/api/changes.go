package api

import (
	"context"

	"tabkeel/vfs"
)

// ChangesEvent says that the staged changes are no longer what they were.
type ChangesEvent struct{}

// EventName implements agent.Event.
func (ChangesEvent) EventName() string { return "changes" }

// ReviewParams picks staged changes.
type ReviewParams struct {
	// Selection is all of them when absent, and none when empty.
	Selection []vfs.Selection `json:"selection,omitempty"`
}

// RejectParams picks staged changes to drop.
type RejectParams struct {
	// Selection is all of them when absent, and none when empty.
	Selection []vfs.Selection `json:"selection,omitempty"`
	// Comment tells the model why.
	Comment string `json:"comment,omitempty"`
}

func (r *runtime) listChanges(ctx context.Context, _ Nothing) ([]vfs.Change, error) {
	changes, err := r.files.Changes(ctx)
	return list(changes), err
}

func (r *runtime) acceptChanges(ctx context.Context, params ReviewParams) (vfs.Accepted, error) {
	return r.files.Accept(ctx, params.Selection)
}

func (r *runtime) rejectChanges(ctx context.Context, params RejectParams) (Nothing, error) {
	return Nothing{}, r.files.Reject(ctx, params.Selection)
}
