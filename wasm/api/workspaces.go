package api

import (
	"context"
	"errors"
	"io/fs"
	"net/url"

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
	own := "/" + url.PathEscape(params.ID) + "/"
	err := r.platform.Storage.Forget(ctx, params.ID, func(store records.Store) error {
		staged, err := store.Scan(ctx, "vfs"+own+"staged/")
		if err != nil {
			return err
		}
		if len(staged) > 0 {
			return tools.Fail(tools.Conflict, "This folder has staged changes.", "Open it, and accept or reject them first.")
		}
		return store.Commit(ctx, records.DeletePrefix("vfs"+own), records.DeletePrefix("conversations"+own),
			records.DeletePrefix("conversation"+own), records.DeletePrefix("audit"+own))
	})
	switch {
	case errors.Is(err, records.ErrHeld):
		err = tools.Fail(tools.Conflict, "This folder is open, in this tab or another.", "Close the agents that use it first.")
	case errors.Is(err, fs.ErrNotExist):
		err = tools.Fail(tools.NotFound, "No remembered folder has this id.",
			"Use a folder's id from workspaces.list. A named workspace holds the only copy of its files, and is never forgotten.")
	}
	return Nothing{}, err
}
