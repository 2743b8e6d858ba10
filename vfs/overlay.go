package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"tabkeel/vfs/wholefile"
)

// reader is the reading half of a Backend.
type reader interface {
	Stat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadFile(name string) ([]byte, error)
}

// overlay reads the workspace as it would be with every change accepted. Its user holds FS.mu.
type overlay struct {
	index *index
	disk  Backend
	blobs blobs
	// spellings remembers the names in folders on disk. It may be nil.
	spellings map[string]map[string]bool
}

func (f *FS) overlay() overlay {
	return overlay{index: f.index, disk: f.config.Workspace, blobs: f.blobs}
}

func missing(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotDir) }

// pathError names the path as the caller knows it, in place of a backend's name for it.
func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: cause(err)}
}

func cause(err error) error {
	if inner, ok := err.(*fs.PathError); ok { //nolint:errorlint // Only an outermost PathError repeats the name.
		return inner.Err
	}
	return err
}

func checkSize(size int64) error {
	if size > MaxFileSize {
		return fmt.Errorf("%w: the limit for one file is %d MiB", ErrTooLarge, MaxFileSize>>20)
	}
	return nil
}

// readLimited refuses a large file before any of it is in memory.
func readLimited(r reader, name string) ([]byte, fs.FileInfo, error) {
	info, err := r.Stat(name)
	if err != nil {
		return nil, nil, err
	}
	if info.IsDir() {
		return nil, info, ErrIsDir
	}
	if err := checkSize(info.Size()); err != nil {
		return nil, info, err
	}
	data, err := readDescribed(r, name, info)
	return data, info, err
}

// readDescribed reads the file that info describes, or what has taken its place.
func readDescribed(r reader, name string, info fs.FileInfo) ([]byte, error) {
	if readable, ok := info.(ReadableInfo); ok {
		if data, err := readable.Bytes(); err == nil {
			return data, nil
		}
	}
	return r.ReadFile(name)
}

func (n *node) info(name string) fs.FileInfo {
	if n.isFile() {
		// Browsers give files whole milliseconds, so the odd nanosecond sets a staged time apart from any on disk.
		return wholefile.Info(name, n.entry.Staged.Size, time.UnixMilli(n.entry.Staged.Time).Add(1), false)
	}
	return wholefile.Info(name, 0, time.Time{}, true)
}

// find returns the node that stands for name, or nil if the disk decides.
func (o overlay) find(name string) (*node, error) {
	if len(o.index.nodes) == 1 || name == "." {
		return nil, nil //nolint:nilnil // Neither staged nor hidden.
	}
	if n := o.index.nodes[name]; n != nil && (n.isFile() || n.isFolder()) {
		return n, nil
	}
	var hidden error
	for above := name; above != "."; above = path.Dir(above) {
		switch n := o.index.nodes[above]; {
		case n == nil:
		case n.isFile():
			return nil, ErrNotDir
		case n.isGone(), n.entry != nil && n.entry.Base.isFile():
			hidden = fs.ErrNotExist
		}
	}
	// A case-insensitive disk would answer with the old content of the staged twin.
	if hidden == nil && o.index.hasTwin(name) {
		exact, err := o.spelledOnDisk(name)
		if err == nil && !exact {
			err = fs.ErrNotExist
		}
		return nil, err
	}
	return nil, hidden
}

// spelledOnDisk reports whether the disk lists name letter for letter.
func (o overlay) spelledOnDisk(name string) (bool, error) {
	for ; name != "."; name = path.Dir(name) {
		names := o.spellings[path.Dir(name)]
		if names == nil {
			entries, err := o.disk.ReadDir(path.Dir(name))
			if err != nil && !missing(err) {
				return false, err
			}
			names = make(map[string]bool, len(entries))
			for _, e := range entries {
				names[e.Name()] = true
			}
			if o.spellings != nil {
				o.spellings[path.Dir(name)] = names
			}
		}
		if !names[path.Base(name)] {
			return false, nil
		}
	}
	return true, nil
}

func (o overlay) Stat(name string) (fs.FileInfo, error) {
	n, err := o.find(name)
	if err != nil {
		return nil, err
	}
	if n == nil {
		return o.disk.Stat(name)
	}
	return n.info(path.Base(name)), nil
}

func (o overlay) ReadFile(name string) ([]byte, error) {
	n, err := o.find(name)
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		data, _, err := readLimited(o.disk, name)
		return data, err
	case n.isFile():
		return o.blobs.read(n.entry.Staged)
	}
	return nil, ErrIsDir
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	staged, err := o.find(name)
	if err != nil {
		return nil, err
	}
	if staged != nil && staged.isFile() {
		return nil, ErrNotDir
	}
	onDisk, err := o.disk.ReadDir(name)
	if err != nil && (staged == nil || !missing(err)) {
		return nil, err
	}
	var children map[string]*node
	if n := o.index.nodes[name]; n != nil {
		children = n.children
	}
	if staged != nil && o.index.hasTwin(name) {
		if exact, err := o.spelledOnDisk(name); err != nil {
			return nil, err
		} else if !exact {
			onDisk = nil
		}
	}
	entries := make([]fs.DirEntry, 0, len(onDisk)+len(children))
	covered := map[string]fs.DirEntry{}
	for _, e := range onDisk {
		if n := children[e.Name()]; n != nil && (n.entry != nil || n.live > 0) {
			covered[e.Name()] = e
		} else if !strings.HasSuffix(e.Name(), ".crswap") {
			entries = append(entries, e)
		}
	}
	for child, n := range children {
		if n.isFile() {
			entries = append(entries, &stagedFile{DirEntry: fs.FileInfoToDirEntry(n.info(child)), entry: n.entry, onDisk: covered[child]})
		} else if n.isFolder() {
			entries = append(entries, fs.FileInfoToDirEntry(n.info(child)))
		}
	}
	if len(children) > 0 {
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return entries, nil
}
