package api

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"

	"tabkeel/tools/git"
)

// GitStatus is the state of the workspace's repository.
type GitStatus struct {
	// Branch is empty if HEAD is detached.
	Branch string `json:"branch"`
	// Files is absent without a repository.
	Files []GitChange `json:"files,omitzero"`
}

// GitChange is a line of git status --short.
type GitChange struct {
	Path   string `json:"path"`
	Status string `json:"status"`
}

func (r *runtime) gitStatus(ctx context.Context, _ Nothing) (status GitStatus, err error) {
	view := r.files.View(ctx, nil)
	// Looking first spares most workspaces the download of the module.
	if _, err := view.Unstaged().Stat(workspaceRoot(".git")); errors.Is(err, fs.ErrNotExist) {
		return status, nil
	}
	answer, err := git.Status(ctx, r.runTask, view)
	if err != nil {
		return status, err
	}
	err = json.Unmarshal(answer, &status)
	return status, err
}
