package api

import (
	"context"
	"errors"
	"io/fs"

	"tabkeel/tools"
	"tabkeel/vfs/records"
)

// WorkspaceParams names a workspace.
type WorkspaceParams struct {
	ID string `json:"id"`
}

func (r *runtime) listWorkspaces(ctx context.Context, _ Nothing) ([]Workspace, error) {
	workspaces := []Workspace{}
	err := r.platform.Storage.Workspaces(ctx, func(id, name string, folder bool) {
		kind := "opfs"
		if folder {
			kind = "folder"
		}
		workspaces = append(workspaces, Workspace{id, name, kind})
	})
	return workspaces, err
}

// forgetWorkspace also erases the folder's records: without its handle, nothing could reach them again.
func (r *runtime) forgetWorkspace(ctx context.Context, params WorkspaceParams) (Nothing, error) {
	return Nothing{}, dropWorkspace(ctx, r.platform.Storage.Forget, params.ID, "folder", tools.Fail(tools.NotFound, "No remembered folder has this id.",
		"Use a folder's id from workspaces.list. A named workspace holds the only copy of its files, and is never forgotten."))
}

func (r *runtime) eraseWorkspace(ctx context.Context, params WorkspaceParams) (Nothing, error) {
	return Nothing{}, dropWorkspace(ctx, r.platform.Storage.Erase, params.ID, "workspace", tools.Fail(tools.NotFound, "No named workspace has this id.",
		"Use the id of one whose kind is opfs, from workspaces.list."))
}

func dropWorkspace(ctx context.Context, drop func(context.Context, string, func(records.Store) error) error, id, noun string, absent error) error {
	err := drop(ctx, id, func(store records.Store) error {
		staged, err := store.Scan(ctx, recordsOf("vfs", id)+"staged/")
		if err != nil {
			return err
		}
		if len(staged) > 0 {
			return tools.Fail(tools.Conflict, "This "+noun+" has staged changes.", "Open it, and accept or reject them first.")
		}
		return store.Commit(ctx, records.DeletePrefix(recordsOf("vfs", id)), records.DeletePrefix(recordsOf("conversations", id)),
			records.DeletePrefix(recordsOf("conversation", id)), records.DeletePrefix(recordsOf("audit", id)))
	})
	switch {
	case errors.Is(err, records.ErrHeld):
		return tools.Fail(tools.Conflict, "This "+noun+" is open, in this tab or another.", "Close the agents that use it first.")
	case errors.Is(err, fs.ErrNotExist):
		return absent
	}
	return err
}
