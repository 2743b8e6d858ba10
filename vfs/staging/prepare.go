package staging

import (
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"tabkeel/vfs"
	"tabkeel/vfs/wholefile"
)

const (
	// sideBySide is how many files are read or written at once.
	sideBySide = 32
	// maxPrepared is the largest file that is read before its turn.
	maxPrepared = 1 << 20
	// minPrepared is the fewest files that are worth preparing.
	minPrepared = 8
)

// each runs fn on all items at once, so that they wait for the browser together.
func each[T any](items []T, fn func(T)) {
	var group sync.WaitGroup
	for _, item := range items {
		group.Go(func() { fn(item) })
	}
	group.Wait()
}

// Apply makes edits in order, having done the slow part of each batch side by side.
func (t *transaction) Apply(edits ...vfs.Edit) error {
	defer func() { t.staged.disk = t.fs.config.Workspace }()
	for batch := range slices.Chunk(edits, sideBySide) {
		if len(edits) >= minPrepared {
			t.prepare(batch)
		}
		for _, e := range batch {
			if err := t.fs.pause(t.ctx); err != nil {
				return err
			}
			if err := t.edit(e); err != nil {
				return vfs.PathError("write", e.Path.String(), err)
			}
		}
	}
	return nil
}

// prepare makes the reads and stores the blobs that edits will need. What fails
// here is tried again, and reported, in its turn.
func (t *transaction) prepare(edits []vfs.Edit) {
	disk := newPreparedDisk(t.fs.config.Workspace)
	t.staged.disk = disk
	var mu sync.Mutex
	blobs := map[string][]byte{}
	want := func(data []byte) {
		if len(data) == 0 || len(data) > maxPrepared {
			return
		}
		hash := vfs.Hash(data)
		mu.Lock()
		defer mu.Unlock()
		if !t.hashes[hash] && !t.fs.index.needs(hash) {
			blobs[hash] = data
		}
	}
	each(edits, func(e vfs.Edit) {
		if e.Path.Store != vfs.Workspace {
			return
		}
		want(e.Data)
		if t.fs.index.entries[e.Path.Name] == nil {
			if data := disk.load(e.Path.Name); data != nil {
				want(data)
				t.staged.mayBeAlias(e.Path.Name)
			}
		}
	})
	each(slices.Collect(maps.Keys(blobs)), func(hash string) {
		err := t.fs.blobs.backend.WriteFile(hash, blobs[hash], vfs.FilePerm)
		mu.Lock()
		defer mu.Unlock()
		if err == nil {
			t.hashes[hash] = true
		} else {
			t.fs.blobs.collect(t.fs.index, hash)
		}
	})
}

// prepare returns disk with what inspecting units will ask of it already read.
func (p planner) prepare(disk vfs.Backend, units []unit) vfs.Backend {
	prepared := newPreparedDisk(disk)
	each(units, func(u unit) {
		if p.t != nil {
			prepared.load(u.name)
		} else if info, err := disk.Stat(u.name); err == nil || vfs.Missing(err) {
			prepared.keep(u.name, preparedStat{info, err}, nil)
		}
	})
	return prepared
}

// prepare returns the blobs with the small ones among versions already read.
func (b blobs) prepare(versions []version) blobs {
	prepared := newPreparedDisk(b.backend)
	each(versions, func(v version) {
		if v.Size > 0 && v.Size <= maxPrepared {
			if data, err := b.read(v); err == nil {
				prepared.keep(v.Hash, preparedStat{info: wholefile.Info(v.Hash, v.Size, time.Time{}, false)}, data)
			}
		}
	})
	return blobs{prepared}
}

// preparedDisk answers from the reads of one batch, whose work leaves the disk as it is.
type preparedDisk struct {
	vfs.Backend

	mu    sync.Mutex
	stats map[string]preparedStat
	files map[string][]byte
}

type preparedStat struct {
	info fs.FileInfo
	err  error
}

func newPreparedDisk(disk vfs.Backend) *preparedDisk {
	return &preparedDisk{Backend: disk, stats: map[string]preparedStat{}, files: map[string][]byte{}}
}

func (d *preparedDisk) keep(name string, stat preparedStat, data []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stats[name], d.files[name] = stat, data
}

// load reads a file ahead, unless it is large, or so new that its time may yet stand for other bytes.
func (d *preparedDisk) load(name string) []byte {
	info, err := d.Backend.Stat(name)
	var data []byte
	if err == nil {
		if info.IsDir() || info.Size() > maxPrepared || time.Since(info.ModTime()) < clockTick {
			return nil
		}
		if data, err = vfs.ReadDescribed(d.Backend, name, info); err != nil {
			return nil
		}
		info = struct{ fs.FileInfo }{info} // Without its own way to read, which would go to the disk again.
	} else if !vfs.Missing(err) {
		return nil
	}
	d.keep(name, preparedStat{info, err}, data)
	return data
}

// Stat remembers only what is missing: a file's time must go with its bytes.
func (d *preparedDisk) Stat(name string) (fs.FileInfo, error) {
	d.mu.Lock()
	found, ok := d.stats[name]
	d.mu.Unlock()
	if ok {
		return found.info, found.err
	}
	info, err := d.Backend.Stat(name)
	if vfs.Missing(err) {
		d.keep(name, preparedStat{nil, err}, nil)
	}
	return info, err
}

func (d *preparedDisk) ReadFile(name string) ([]byte, error) {
	d.mu.Lock()
	data := d.files[name]
	d.mu.Unlock()
	if data == nil {
		return d.Backend.ReadFile(name)
	}
	return data, nil
}
