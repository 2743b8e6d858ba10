package api

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"tabkeel/tools"
	agenttools "tabkeel/tools/agent"
	"tabkeel/vfs"
	"tabkeel/vfs/records"
)

// StorageUse is what the browser keeps for a workspace, in bytes.
type StorageUse struct {
	// Files is 0 for a folder on disk.
	Files         int64 `json:"files"`
	Staged        int64 `json:"staged"`
	History       int64 `json:"history"`
	Conversations int64 `json:"conversations"`
	Audit         int64 `json:"audit"`
	Assets        int64 `json:"assets"`
	// Instructions are the persona, the memory and the skills under agent://.
	Instructions int64 `json:"instructions"`
	// Scratch is the rest of agent://.
	Scratch int64 `json:"scratch"`
}

// ClearParams names what to delete.
type ClearParams struct {
	Kind string `json:"kind" jsonschema:"enum=history,enum=audit,enum=assets,enum=scratch"`
}

// recordsOf is the prefix of one kind of a workspace's records.
func recordsOf(kind, workspace string) string { return kind + "/" + url.PathEscape(workspace) + "/" }

func instructs(p vfs.Path) bool {
	return slices.Contains([]vfs.Path{agenttools.Persona.Path(), agenttools.Memory.Path(), ownSkills()}, p)
}

func (r *runtime) storageUse(ctx context.Context, _ Nothing) (use StorageUse, err error) {
	if use.Staged, use.History, err = r.files.BlobBytes(ctx); err != nil {
		return use, err
	}
	id := r.workspace.ID
	for prefix, sum := range map[string]*int64{
		recordsOf("vfs", id) + "staged/": &use.Staged, recordsOf("vfs", id) + "history/": &use.History, recordsOf("audit", id): &use.Audit,
		recordsOf("conversation", id): &use.Conversations, recordsOf("conversations", id): &use.Conversations,
	} {
		found, err := r.conversations.Records.Scan(ctx, prefix)
		if err != nil {
			return use, err
		}
		for _, record := range found {
			*sum += int64(len(record.Key) + len(record.Value))
		}
	}
	stores := map[vfs.Store]*int64{vfs.Assets: &use.Assets, vfs.Agent: &use.Scratch}
	if r.workspace.Kind == "opfs" {
		stores[vfs.Workspace] = &use.Files
	}
	for store, sum := range stores {
		if err := use.measure(r.files.View(ctx, nil).Unstaged(), vfs.Path{Store: store, Name: "."}, sum); err != nil {
			return use, err
		}
	}
	return use, nil
}

func (use *StorageUse) measure(view *vfs.View, folder vfs.Path, sum *int64) error {
	entries, err := view.ReadDir(folder)
	for _, entry := range entries {
		view.Yield()
		path, into := folder.Join(entry.Name()), sum
		if instructs(path) {
			into = &use.Instructions
		}
		if entry.IsDir() {
			if err := use.measure(view, path, into); err != nil {
				return err
			}
		} else if info, err := entry.Info(); err == nil { // A file may go while it is counted.
			*into += info.Size()
		}
	}
	return err
}

func (r *runtime) clearStorage(ctx context.Context, params ClearParams) (Nothing, error) {
	switch params.Kind {
	case "history":
		return Nothing{}, r.files.History.Clear(ctx)
	case "audit":
		return Nothing{}, r.conversations.Records.Commit(ctx, records.DeletePrefix(recordsOf("audit", r.workspace.ID)))
	case "assets":
		return Nothing{}, r.clearStore(ctx, vfs.Assets)
	case "scratch":
		return Nothing{}, r.clearStore(ctx, vfs.Agent)
	}
	return Nothing{}, invalid(fmt.Sprintf("%q cannot be cleared.", params.Kind), "Use history, audit, assets or scratch.")
}

func (r *runtime) clearStore(ctx context.Context, store vfs.Store) error {
	if r.agent.Running() {
		return tools.Fail(tools.Conflict, "The agent is working, and may need these files.", "Stop it, or wait until it ends.")
	}
	view, root := r.files.View(ctx, nil), vfs.Path{Store: store, Name: "."}
	entries, err := view.ReadDir(root)
	for _, entry := range entries {
		if path := root.Join(entry.Name()); !instructs(path) {
			if _, err := view.Delete(path); err != nil {
				return err
			}
		}
	}
	return err
}
