package vfs

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"

	"github.com/hack-pad/hackpadfs/mount"

	"tabkeel/vfs/wholefile"
)

// mounts holds the three stores, each at its own name.
type mounts struct{ *mount.FS }

// mount lists the workspace through disk, unless that is nil.
func (f *FS) mount(ctx context.Context, disk Backend, met *conflicts) mounts {
	// Neither call can fail: the names are valid and distinct, and mountPoints has a folder for each.
	all, _ := mount.NewFS(mountPoints{})
	_ = all.AddMount(string(Workspace), &staging{ctx: ctx, fs: f, disk: disk, conflicts: met})
	_ = all.AddMount(string(Agent), f.config.Agent)
	_ = all.AddMount(string(Assets), f.config.Assets)
	return mounts{all}
}

func (m mounts) store(s Store) reader {
	mounted, _ := m.Mount(string(s))
	r, _ := mounted.(reader)
	return r
}

// mountPoints is the file system under the mounts: every name is a folder.
type mountPoints struct{}

func (mountPoints) Open(name string) (fs.File, error) { return mountPoint(name), nil }

type mountPoint string

func (mountPoint) Read([]byte) (int, error) { return 0, ErrIsDir }
func (mountPoint) Close() error             { return nil }

func (m mountPoint) Stat() (fs.FileInfo, error) {
	return wholefile.Info(string(m), 0, time.Time{}, true), nil
}

// maxStaleness bounds how long a running call misses what another tab stages.
// Asking the records at every read would double the cost of a search.
const maxStaleness = 100 * time.Millisecond

// staging is the workspace as one call reads it: each staged change merged with the disk.
type staging struct {
	ctx  context.Context
	fs   *FS
	disk Backend // nil for the workspace itself
	// conflicts, if set, collects the files that were read without the disk's side.
	conflicts *conflicts

	mu        sync.Mutex
	refreshed time.Time
}

func (s *staging) refresh(force bool) error {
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

func readStaged[T any](s *staging, name string, read func(overlay, string) (T, error)) (result T, err error) {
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

func (s *staging) Open(name string) (fs.File, error) {
	return s.fs.View(s.ctx, nil).Store(Workspace).Open(name)
}
