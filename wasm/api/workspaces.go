package api

import (
	"context"
	"errors"
	"io/fs"

	"tabkeel/tools"
	"tabkeel/vfs/records"
	"tabkeel/vfs/staging"
)

// WorkspaceParams names a workspace.
type WorkspaceParams struct {
	ID string `json:"id"`
}

// DropParams names a workspace to remove.
type DropParams struct {
	ID string `json:"id"`
	// Discard lets its staged changes go with it.
	Discard bool `json:"discard,omitempty"`
}

// KnownWorkspace is a workspace of this origin, open or not.
type KnownWorkspace struct {
	Workspace
	// Changes counts its staged changes.
	Changes int `json:"changes,omitempty"`
	// Missing marks a folder that was moved, renamed or deleted.
	Missing bool `json:"missing,omitempty"`
}

func (r *runtime) listWorkspaces(ctx context.Context, _ Nothing) ([]KnownWorkspace, error) {
	workspaces := []KnownWorkspace{}
	err := r.platform.Storage.Workspaces(ctx, func(id, name string, folder, missing bool) {
		kind := "opfs"
		if folder {
			kind = "folder"
		}
		_, changes, _ := staging.StoredChanges(ctx, r.conversations.Records, id) // A damaged workspace is listed too.
		workspaces = append(workspaces, KnownWorkspace{Workspace{id, name, kind}, changes, missing})
	})
	return workspaces, err
}

func noFolder() error {
	return tools.Fail(tools.NotFound, "No remembered folder has this id.",
		"Use a folder's id from workspaces.list. A named workspace holds the only copy of its files, and is never forgotten.")
}

func attachWorkspace(r *runtime, ctx context.Context, params WorkspaceParams) (Nothing, error) {
	return Nothing{}, explainWorkspace(r.platform.Storage.Attach(ctx, params.ID), "folder", noFolder())
}

// forgetWorkspace also erases the folder's records: without its handle, nothing could reach them again.
func (r *runtime) forgetWorkspace(ctx context.Context, params DropParams) (Nothing, error) {
	return Nothing{}, dropWorkspace(ctx, r.platform.Storage.Forget, params, "folder", noFolder())
}

func (r *runtime) eraseWorkspace(ctx context.Context, params DropParams) (Nothing, error) {
	return Nothing{}, dropWorkspace(ctx, r.platform.Storage.Erase, params, "workspace", tools.Fail(tools.NotFound, "No named workspace has this id.",
		"Use the id of one whose kind is opfs, from workspaces.list."))
}

func dropWorkspace(ctx context.Context, drop func(context.Context, string, func(records.Store) error) error, params DropParams, noun string, absent error) error {
	id := params.ID
	err := drop(ctx, id, func(store records.Store) error {
		staged, err := store.Scan(ctx, recordsOf("vfs", id)+"staged/")
		if err != nil {
			return err
		}
		if len(staged) > 0 && !params.Discard {
			return tools.Fail(tools.Conflict, "This "+noun+" has staged changes.", "Open it, and accept or reject them first, or pass { discard: true }.")
		}
		return store.Commit(ctx, records.DeletePrefix(recordsOf("vfs", id)), records.DeletePrefix(recordsOf("conversations", id)),
			records.DeletePrefix(recordsOf("conversation", id)), records.DeletePrefix(recordsOf("audit", id)))
	})
	return explainWorkspace(err, noun, absent)
}

func explainWorkspace(err error, noun string, absent error) error {
	switch {
	case errors.Is(err, records.ErrHeld):
		return tools.Fail(tools.Conflict, "This "+noun+" is open, in this tab or another.", "Close the agents that use it first.")
	case errors.Is(err, fs.ErrNotExist):
		return absent
	}
	return err
}
