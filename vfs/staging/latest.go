package staging

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"tabkeel/vfs"
	"tabkeel/vfs/diff"
	"tabkeel/vfs/wholefile"
)

// latest is a staged file set against what the disk holds today.
type latest struct {
	// merged has both sides' edits, and onDisk the disk's file. Both are nil
	// if the staged file stands as it is.
	merged, onDisk []byte
	modified       time.Time
	// conflict says why the two do not merge.
	conflict string
}

// sourceOf names the file on disk that the change staged at name was made from.
func (x *index) sourceOf(name string) string {
	e := x.entries[name]
	if source := x.entries[e.From]; source != nil && !source.Staged.exists() && !e.Base.isFile() {
		return e.From
	}
	return name
}

// describes reports whether size and time vouch for a file on disk being v.
func (v version) describes(info fs.FileInfo) bool {
	return v.isFile() && info.Size() == v.Size && info.ModTime().UnixMilli() == v.Time
}

// latest merges the file that is staged at name, if one is, with the edits made on disk since its base.
func (o overlay) latest(name string, yield func()) (latest, error) {
	e := o.index.entries[name]
	if e == nil || !e.Staged.isFile() {
		return latest{}, nil
	}
	source := o.index.sourceOf(name)
	base := o.index.entries[source].Base
	info, err := o.disk.Stat(source)
	switch {
	case vfs.Missing(err) && base.isFile():
		return latest{conflict: whyDeleted}, nil
	case vfs.Missing(err):
		return latest{}, nil
	case err != nil:
		return latest{}, err
	case info.IsDir() || base.describes(info) || !base.isFile() && o.index.hasTwin(name):
		return latest{}, nil
	case info.Size() > vfs.MaxFileSize:
		return latest{conflict: diff.WhyLarge}, nil
	}
	onDisk, err := vfs.ReadDescribed(o.disk, source, info)
	if err != nil {
		return latest{}, err
	}
	l := latest{merged: append([]byte{}, onDisk...), onDisk: onDisk, modified: info.ModTime()}
	switch hash := vfs.Hash(onDisk); {
	case hash == base.Hash:
		return latest{}, nil
	case hash == e.Staged.Hash || e.Staged.same(base):
		return l, nil // The disk has the change already, or a plain move takes the file along as it is.
	case !base.isFile():
		return latest{conflict: whyCreated}, nil
	}
	stored, err := o.blobs.all(base, e.Staged)
	if err != nil {
		return latest{}, err
	}
	m := diff.Merge(stored[0], onDisk, stored[1], yield)
	if l.merged = append([]byte{}, m.Data...); m.Why != "" {
		return latest{conflict: m.Why}, nil
	}
	return l, nil
}

// mergedInfo describes a merged file, and spares its reader a second merge.
type mergedInfo struct {
	fs.FileInfo
	data []byte
}

func (m mergedInfo) Bytes() ([]byte, error) { return m.data, nil }

func (l latest) info(staged fs.FileInfo) fs.FileInfo {
	if l.merged == nil {
		return staged
	}
	// The nanoseconds come from the content, since a file put back on disk can bring an old time along.
	modified := time.UnixMilli(max(staged.ModTime().UnixMilli(), l.modified.UnixMilli()))
	modified = modified.Add(time.Duration(2 + crc32.ChecksumIEEE(l.merged)%999_998))
	return mergedInfo{wholefile.Info(staged.Name(), int64(len(l.merged)), modified, false), l.merged}
}

// Conflict is a staged file that does not merge with the disk, so that a view shows only its staged side.
type Conflict struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// conflicts collects those that one call has met.
type conflicts struct {
	mu      sync.Mutex
	reasons map[string]string
}

func (c *conflicts) note(name, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reasons == nil {
		c.reasons = map[string]string{}
	}
	c.reasons[name] = reason
}

// Conflicts lists the files that this view has shown without the disk's side.
func (g Guarded) Conflicts() (found []Conflict) {
	g.call.conflicts.mu.Lock()
	defer g.call.conflicts.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(g.call.conflicts.reasons)) {
		found = append(found, Conflict{name, g.call.conflicts.reasons[name]})
	}
	return found
}

func (s *merged) latest(o overlay, name string) (latest, error) {
	l, err := o.latest(name, s.fs.config.Yield)
	if l.conflict != "" && s.conflicts != nil {
		s.conflicts.note(name, l.conflict)
	}
	return l, err
}

func (s *merged) Stat(name string) (fs.FileInfo, error) {
	return readStaged(s, name, func(o overlay, name string) (fs.FileInfo, error) {
		info, err := o.Stat(name)
		if err != nil {
			return nil, err
		}
		l, err := s.latest(o, name)
		if errors.Is(err, errBlobLost) {
			return info, nil // Reading it says so.
		}
		return l.info(info), err
	})
}

func (s *merged) ReadFile(name string) ([]byte, error) {
	return readStaged(s, name, func(o overlay, name string) ([]byte, error) {
		if l, err := s.latest(o, name); err != nil || l.merged != nil {
			return l.merged, err
		}
		return o.ReadFile(name)
	})
}

func (s *merged) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := readStaged(s, name, overlay.ReadDir)
	for _, e := range entries {
		if file, ok := e.(*stagedFile); ok {
			file.stat = func() (fs.FileInfo, error) { return s.Stat(path.Join(name, file.Name())) }
		}
	}
	return entries, err
}

// stagedFile is a staged file in a listing. Only Info pays for a look at the disk.
type stagedFile struct {
	fs.DirEntry
	entry *entry
	// onDisk is the disk's entry of the same name, or nil.
	onDisk fs.DirEntry
	// stat, if set, describes the file as merged with the disk.
	stat func() (fs.FileInfo, error)
}

func (f *stagedFile) Info() (fs.FileInfo, error) {
	stands := f.onDisk == nil && !f.entry.Base.isFile()
	if f.onDisk != nil {
		info, err := f.onDisk.Info()
		stands = err == nil && f.entry.Base.describes(info)
	}
	if f.stat == nil || stands && f.entry.From == "" {
		return f.DirEntry.Info()
	}
	return f.stat()
}

// catchUp puts the change staged at name on what the disk holds today, if the
// two merge. It looks once, so that a transaction sees one version of each file.
func (w stagedWriter) catchUp(name string) error {
	if w.caughtUp[name] {
		return nil
	}
	w.caughtUp[name] = true
	l, err := w.latest(name, w.t.fs.config.Yield)
	if err != nil || l.merged == nil {
		return err
	}
	source, e := w.index.sourceOf(name), *w.index.entries[name]
	base, err := w.keepBase(l.onDisk, l.modified)
	if err != nil {
		return err
	}
	if e.Staged, err = w.t.keep(l.merged, w.t.now); err != nil {
		return err
	}
	if source == name {
		e.Base = base
	} else {
		w.t.set(source, entry{Base: base})
	}
	w.stage(name, e)
	return nil
}

func (w stagedWriter) ReadFile(name string) ([]byte, error) {
	if err := w.catchUp(name); err != nil {
		return nil, err
	}
	return w.overlay.ReadFile(name)
}
