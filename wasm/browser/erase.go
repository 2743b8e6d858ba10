//go:build js && wasm

package browser

import (
	"context"
	"io/fs"
	"strings"

	"tabkeel/vfs/records"
)

// Hold marks the open workspace as in use until Close, so that it is not erased under its agent.
func (s *Site) Hold(ctx context.Context, id string) error {
	_, err := s.locks.request(ctx, inUse(id), map[string]any{"mode": "shared"})
	return err
}

// Erase calls erase and then deletes a named workspace's files. They go last,
// so an Erase that is cut short can be repeated.
func (s *Site) Erase(ctx context.Context, id string, erase func(records.Store) error) error {
	if !strings.HasPrefix(id, namedPrefix) || strings.ContainsAny(id, `/\`) {
		return fs.ErrNotExist
	}
	return s.remove(ctx, id, erase)
}

func (s *Site) remove(ctx context.Context, id string, erase func(records.Store) error) error {
	release, err := s.locks.TryLock(ctx, inUse(id))
	if err != nil {
		return err
	}
	defer release()
	top, err := openPrivateFolder(ctx)
	if err == nil {
		err = erase(s.records)
	}
	if err == nil {
		_, err = wait(top, "removeEntry", id, map[string]any{"recursive": true})
	}
	return explainFile(err)
}
