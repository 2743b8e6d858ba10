package vfs

import (
	"context"
	"sync"
	"time"
)

// Watcher reports the changes to a workspace's disk, whoever makes them.
type Watcher interface {
	// Watch returns once every later change will reach changed, with "." for
	// anything, until lost is called. Neither function blocks. The workspace's
	// own writes are reported before they return.
	Watch(changed func(name string), lost func()) error
	// Lag is how long after a change its report may set out.
	Lag() time.Duration
	// Drain gives the reports that have set out the time to arrive.
	Drain() error
}

const (
	// mirrorLifetime bounds how long a change that is never reported, as on a network drive, goes unseen.
	mirrorLifetime = time.Minute
	// A tree that can be read in about the time that reports take is always read.
	minMirrored, entryCost = 256, 250 * time.Microsecond
	// watchPatience is how long the first survey waits for the watcher to start.
	watchPatience = 500 * time.Millisecond
	// maxDrains is how often a survey waits for a burst of reports to end.
	maxDrains = 4
)

// Survey runs look, which lists root, and what is under it if deep, and changes
// nothing. In a large tree look's view lists from memory. Reports of earlier
// changes are awaited afterwards, so that the wait overlaps the work, and look
// runs a second time if one outdates something.
func Survey[T any](v *View, root Path, deep bool, look func(*View) (T, error)) (T, error) {
	f, start := v.fs, time.Now()
	if root.Store != Workspace || !f.watching(v.ctx) {
		return look(v)
	}
	m := &f.mirror
	pass := func(disk *mirroredDisk) (T, error) {
		view := *v
		view.mounts, view.spellings = f.mount(v.ctx, disk, v.conflicts), new(sync.Map)
		return look(&view)
	}
	disk := &mirroredDisk{Backend: f.config.Workspace, mirror: m}
	var drops int
	disk.trusting, drops = m.begin(root.Name, deep, minMirrored+int(f.config.Watcher.Lag()/entryCost))
	defer m.end()
	result, err := pass(disk)
	m.mu.Lock()
	recalled := disk.recalled
	m.mu.Unlock()
	if !recalled || v.ctx.Err() != nil {
		return result, err
	}
	quiet, dropsNow := f.settle(v.ctx, start)
	if quiet && dropsNow == drops {
		return result, err
	}
	return pass(&mirroredDisk{Backend: f.config.Workspace, mirror: m, trusting: quiet})
}

// watching starts the watcher on first use, and reports whether it runs.
func (f *FS) watching(ctx context.Context) bool {
	if f.config.Watcher == nil {
		return false
	}
	m := &f.mirror
	f.watchOnce.Do(func() {
		started, gone := make(chan struct{}), false
		go func() {
			defer close(started)
			err := f.config.Watcher.Watch(m.changed, func() {
				m.mu.Lock()
				defer m.mu.Unlock()
				m.reset()
				m.root, gone = nil, true
			})
			m.mu.Lock()
			defer m.mu.Unlock()
			if err == nil && !gone {
				m.reset()
			}
		}()
		select {
		case <-started:
		case <-ctx.Done():
		case <-time.After(watchPatience):
		}
	})
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.root != nil
}

// begin reports whether enough is remembered at name to be worth the wait for reports.
func (m *mirror) begin(name string, deep bool, enough int) (worthwhile bool, drops int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Round(0) compares wall clocks, since the monotonic one may stand still while the computer sleeps.
	if !m.expires.IsZero() && time.Now().Round(0).After(m.expires) {
		m.reset()
	}
	n := m.find(name)
	return n != nil && (len(n.children) >= enough || deep && n.count(enough) >= enough), m.drops
}

// end starts the mirror's lifetime, of which a long first read must not use up any.
func (m *mirror) end() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.root != nil && m.expires.IsZero() {
		m.expires = time.Now().Add(mirrorLifetime)
	}
}

// settle waits for the reports of what changed before since. While reports keep
// coming, older ones may be queued behind them, and it is not quiet.
func (f *FS) settle(ctx context.Context, since time.Time) (quiet bool, drops int) {
	if rest := f.config.Watcher.Lag() - time.Since(since); rest > 0 {
		select {
		case <-ctx.Done():
			return false, 0
		case <-time.After(rest):
		}
	}
	m := &f.mirror
	for range maxDrains {
		m.mu.Lock()
		reports := m.reports
		m.mu.Unlock()
		if f.config.Watcher.Drain() != nil {
			break
		}
		m.mu.Lock()
		quiet, drops = m.reports == reports, m.drops
		m.mu.Unlock()
		if quiet {
			break
		}
	}
	return quiet, drops
}
