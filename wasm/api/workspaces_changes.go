package api

import (
	"context"
	"errors"
	"io/fs"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/staging"
)

// These methods carry staged changes out of any workspace and into the open one.

// StoredFile names one side of a staged change in any workspace.
type StoredFile struct {
	ID   string `json:"id"`
	Hash string `json:"hash"`
}

// ImportedChange comes with the bytes of its base, followed by the staged ones.
type ImportedChange struct {
	Change   staging.StagedPath `json:"change"`
	BaseSize int                `json:"baseSize"`
	data     []byte
}

func (c *ImportedChange) attach(data []byte) { c.data = data }

func storedBlobs(ctx context.Context, storage Storage, id string) (vfs.Backend, error) {
	blobs, err := storage.Blobs(ctx, id)
	if errors.Is(err, fs.ErrNotExist) {
		err = tools.Fail(tools.NotFound, "No workspace has this id.", "Use an id from workspaces.list.")
	}
	return blobs, err
}

func listStoredChanges(r *runtime, ctx context.Context, params WorkspaceParams) ([]staging.StagedPath, error) {
	if _, err := storedBlobs(ctx, r.platform.Storage, params.ID); err != nil {
		return nil, err
	}
	paths, _, err := staging.StoredChanges(ctx, r.conversations.Records, params.ID)
	return list(paths), err
}

func readStoredFile(r *runtime, ctx context.Context, file StoredFile) (Nothing, error) {
	blobs, err := storedBlobs(ctx, r.platform.Storage, file.ID)
	if err != nil {
		return Nothing{}, err
	}
	data, err := staging.StoredBytes(blobs, file.Hash)
	if err == nil {
		r.platform.Attach(ctx, data)
	}
	return Nothing{}, err
}

func importChange(r *runtime, ctx context.Context, c ImportedChange) (Nothing, error) {
	if c.BaseSize < 0 || c.BaseSize > len(c.data) {
		return Nothing{}, invalid("The change came without its bytes.", "Pass what workspaces.exportChanges gave.")
	}
	return Nothing{}, forPerson(r.files.Changes.Import(ctx, c.Change, c.data[:c.BaseSize], c.data[c.BaseSize:]))
}
