package api

import (
	"context"
	"sync/atomic"

	"tabkeel/vfs"
	"tabkeel/vfs/records"
)

// Storage is all that the browser keeps for this origin.
type Storage interface {
	// Lapsed reports whether the workspace is a folder that may no longer be read.
	Lapsed(ctx context.Context) bool
	Workspaces(ctx context.Context, found func(id, name string, folder, missing bool)) error
	// Blobs opens the stored contents of any workspace. An unknown id is fs.ErrNotExist.
	Blobs(ctx context.Context, id string) (vfs.Backend, error)
	// Attach gives a remembered folder's workspace to the folder that came with the call. It fails as Forget does.
	Attach(ctx context.Context, id string) error
	// Forget drops a remembered folder if erase succeeds. One that is not
	// remembered is fs.ErrNotExist, and one that is open is records.ErrHeld.
	Forget(ctx context.Context, id string, erase func(records.Store) error) error
	// Erase is Forget for a named workspace, whose files it deletes.
	Erase(ctx context.Context, id string, erase func(records.Store) error) error
}

// persistence is what the browser was asked, and said, about keeping this origin's data.
type persistence struct{ asked, refused atomic.Bool }

// keep asks the browser not to evict the origin's data. Some browsers ask the
// user, so it waits until there is something to keep, and not for the answer.
func (r *runtime) keep() {
	if r.platform.Storage == nil || r.persistence.asked.Swap(true) {
		return
	}
	go func() {
		answer, _ := r.platform.Host.Call(context.Background(), string(hostPersist), nil)
		r.persistence.refused.Store(string(answer) != "true")
	}()
}

func (r *runtime) storageNotices(ctx context.Context) (notices []Notice) {
	storage := r.platform.Storage
	if storage == nil {
		return nil
	}
	if storage.Lapsed(ctx) {
		notices = append(notices, Notice{"permission_lapsed",
			"The browser's permission for this folder has lapsed. Allow it again to go on; the staged changes are kept."})
	}
	if r.persistence.refused.Load() {
		notices = append(notices, Notice{"storage_evictable",
			"The browser may delete conversations, staged changes and history when disk space runs low, and a private window keeps none of them. Accept or export what matters."})
	}
	return notices
}
