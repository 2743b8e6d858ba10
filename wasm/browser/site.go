//go:build js && wasm

package browser

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"
	"syscall/js"

	"tabkeel/vfs"
	"tabkeel/vfs/records"
)

// Site is one agent's hold on all that the origin stores.
type Site struct {
	// share gives the page a handle, which JSON cannot carry.
	share func(id string, handle js.Value)

	workspace js.Value
	files     *Folder
	records   *Records
	locks     *Locks
}

// NewSite returns a Site that has nothing open.
func NewSite(share func(id string, handle js.Value)) *Site { return &Site{share: share} }

// Open is OpenWorkspace, and keeps what it opened for the other methods.
func (s *Site) Open(ctx context.Context, workspace js.Value) (vfs.Config, string, error) {
	config, name, err := OpenWorkspace(ctx, workspace)
	if err == nil {
		s.workspace, s.records, s.locks = workspace, config.Records.(*Records), config.Locks.(*Locks)
		s.files = config.Workspace.(*Folder)
	}
	return config, name, err
}

// OpenRecords is Open for a caller that wants no workspace.
func (s *Site) OpenRecords(ctx context.Context) (*Records, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, openLimit, noAnswer())
	defer cancel()
	store, err := OpenRecords(ctx, storageName)
	if err != nil {
		return nil, explainFile(cmp.Or(context.Cause(ctx), err))
	}
	s.records, s.locks = store, NewLocks()
	return store, nil
}

// Close ends the database connection first, so that nothing is written without its lock.
func (s *Site) Close() {
	if s.records != nil {
		s.records.Close()
		s.locks.Close()
	}
	if s.files != nil {
		s.files.unwatch()
	}
}

// Lapsed reports whether the open workspace is a folder that may no longer be read.
func (s *Site) Lapsed(ctx context.Context) bool {
	if s.workspace.Type() != js.TypeObject {
		return false
	}
	granted, err := mayRead(ctx, s.workspace)
	return err == nil && !granted
}

// Workspaces finds the remembered folders, whose handles it gives to the page, and the named
// workspaces; or only the folder that came with the call. Only one that may be read is known to be missing.
func (s *Site) Workspaces(ctx context.Context, found func(id, name string, folder, missing bool)) error {
	only := js.Undefined()
	if folder := attachedHandle(ctx); folder.Truthy() {
		id, err := knownFolder(ctx, s.records.db, folder)
		if id == "" {
			return err
		}
		only = js.ValueOf(id)
	}
	ids, handles, err := readAll(ctx, s.records.db, folderStore, only)
	if err != nil {
		return err
	}
	for i := range ids.Length() {
		id, handle := ids.Index(i).String(), handles.Index(i)
		s.share(id, handle)
		found(id, handle.Get("name").String(), true, isMissing(ctx, handle))
	}
	if !only.IsUndefined() {
		return nil
	}
	top, err := openPrivateFolder(ctx)
	if err != nil {
		return explainFile(err)
	}
	for names := top.Call("keys"); ; {
		next, err := awaitCall(ctx, names, "next")
		if err != nil || next.Get("done").Bool() {
			return explainFile(err)
		}
		id := next.Get("value").String()
		if name, named := strings.CutPrefix(id, namedPrefix); named {
			found(id, name, false, false)
		}
	}
}

func isMissing(ctx context.Context, folder js.Value) bool {
	_, err := awaitCall(ctx, folder.Call("keys"), "next")
	return errorName(err) == "NotFoundError" || errorName(err) == "TypeMismatchError"
}

// Blobs opens the stored contents of any workspace.
func (s *Site) Blobs(ctx context.Context, id string) (vfs.Backend, error) {
	folder, err := openPrivateFolder(ctx)
	for _, name := range []string{id, "blobs"} {
		if err == nil {
			folder, err = subfolder(folder, name, false)
		}
	}
	if errorName(err) == "TypeError" {
		err = fs.ErrNotExist
	}
	return &Folder{root: folder, private: true}, explainFile(err)
}

// Attach gives a remembered folder's workspace to the handle that came with the call. If
// that folder has a workspace already, the two change places, so that neither is lost.
func (s *Site) Attach(ctx context.Context, id string) error {
	handle := attachedHandle(ctx)
	top, err := openPrivateFolder(ctx)
	if err == nil {
		err = checkFolder(ctx, handle, top)
	}
	if err != nil {
		return explainFile(err)
	}
	unlock, err := s.locks.Lock(ctx, folderStore)
	if err != nil {
		return err
	}
	defer unlock()
	_, old, err := readAll(ctx, s.records.db, folderStore, js.ValueOf(id))
	if err != nil {
		return err
	} else if old.Length() == 0 {
		return fs.ErrNotExist
	}
	other, err := knownFolder(ctx, s.records.db, handle)
	if err != nil || other == id {
		return err
	}
	handles := map[string]js.Value{id: handle}
	if other != "" {
		handles[other] = old.Index(0)
	}
	for id := range handles {
		release, err := s.locks.TryLock(ctx, inUse(id))
		if err != nil {
			return err
		}
		defer release()
	}
	return transact(ctx, s.records.db, folderStore, "readwrite", func(store js.Value) error {
		for id, handle := range handles {
			if _, err := try(store, "put", handle, id); err != nil {
				return err
			}
		}
		return nil
	})
}

// Forget calls erase and then drops a folder's handle and private files, while
// no agent can open it. A folder that is open is records.ErrHeld. The handle
// goes last, so a Forget that is cut short can be repeated.
func (s *Site) Forget(ctx context.Context, id string, erase func(records.Store) error) error {
	unlock, err := s.locks.Lock(ctx, folderStore)
	if err != nil {
		return err
	}
	defer unlock()
	ids, _, err := readAll(ctx, s.records.db, folderStore, js.ValueOf(id))
	if err != nil {
		return err
	}
	if ids.Length() == 0 {
		return fs.ErrNotExist
	}
	if err := s.remove(ctx, id, erase); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return transact(ctx, s.records.db, folderStore, "readwrite", func(store js.Value) error {
		_, err := try(store, "delete", id)
		return err
	})
}
