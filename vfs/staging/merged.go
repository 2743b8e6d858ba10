package staging

import (
	"context"
	"errors"
	"sync"
	"time"

	"tabkeel/vfs"
)

// maxStaleness bounds how long a running call misses what another tab stages.
// Asking the records at every read would double the cost of a search.
const maxStaleness = 100 * time.Millisecond

// merged is the workspace as one call reads it: each staged change merged with the disk.
type merged struct {
	ctx  context.Context
	fs   *state
	disk vfs.Backend // nil for the workspace itself
	// conflicts, if set, collects the files that were read without the disk's side.
	conflicts *conflicts

	mu        sync.Mutex
	refreshed time.Time
}

func (s *merged) refresh(force bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !force && time.Since(s.refreshed) < maxStaleness {
		return nil
	}
	if err := s.fs.refresh(s.ctx); err != nil {
		return err
	}
	s.refreshed = time.Now()
	return nil
}

func readStaged[T any](s *merged, name string, read func(overlay, string) (T, error)) (result T, err error) {
	attempt := func(force bool) {
		if err = s.refresh(force); err == nil {
			s.fs.mu.RLock()
			defer s.fs.mu.RUnlock()
			o := s.fs.overlay()
			if s.disk != nil {
				o.disk = s.disk
			}
			result, err = read(o, name)
		}
	}
	attempt(false)
	if errors.Is(err, errBlobLost) {
		attempt(true) // Another tab may have just replaced the change and collected its blob.
	}
	return result, err
}
