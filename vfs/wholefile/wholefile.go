// Package wholefile gives open-file handles to a file system that can only
// read and write whole files.
package wholefile

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"sync"
	"time"

	"github.com/hack-pad/hackpadfs"
)

// FS is what a handle rests on. ReadFile must return bytes that the caller may change.
type FS interface {
	Stat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadFile(name string) ([]byte, error)
	WriteFile(name string, data []byte, perm fs.FileMode) error
}

// maxSize keeps a stray offset from asking for more memory than wasm has.
const maxSize = 1 << 30

var errNegativeOffset = errors.New("negative offset")

// Open implements OpenFile. A new file is made at once. Everything else,
// truncation included, reaches fsys in one write at Sync or Close.
func Open(fsys FS, name string, flag int, perm fs.FileMode) (hackpadfs.File, error) {
	f := &file{fsys: fsys, name: name, flag: flag, perm: perm}
	if !fs.ValidPath(name) {
		return nil, f.fail("open", hackpadfs.ErrInvalid)
	}
	truncate := flag&hackpadfs.FlagTruncate != 0
	create := flag&hackpadfs.FlagCreate != 0
	info, err := fsys.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && create:
		info, f.loaded = Info(path.Base(name), 0, time.Now(), false), true
		err = fsys.WriteFile(name, nil, perm)
	case err != nil:
	case create && flag&hackpadfs.FlagExclusive != 0:
		err = fs.ErrExist
	case info.IsDir() && (f.writable() || truncate || create):
		err = hackpadfs.ErrIsDir
	case truncate:
		f.loaded, f.dirty = true, true
	}
	if err != nil {
		return nil, f.fail("open", err)
	}
	f.info = info
	return f, nil
}

type file struct {
	fsys FS
	name string
	flag int
	perm fs.FileMode
	info fs.FileInfo

	mu                    sync.Mutex
	data                  []byte
	entries               []fs.DirEntry // those that ReadDir has yet to return
	offset                int64
	loaded, dirty, closed bool
}

func (f *file) writable() bool {
	return f.flag&(hackpadfs.FlagWriteOnly|hackpadfs.FlagReadWrite) != 0
}

func (f *file) fail(op string, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	if inner, ok := err.(*fs.PathError); ok { //nolint:errorlint // Only an outermost PathError repeats the name.
		err = inner.Err
	}
	return &fs.PathError{Op: op, Path: f.name, Err: err}
}

// do runs one operation on a handle that is still open.
func (f *file) do(op string, run func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return f.fail(op, fs.ErrClosed)
	}
	return f.fail(op, run())
}

func (f *file) load() (err error) {
	if f.info.IsDir() {
		return hackpadfs.ErrIsDir
	}
	if !f.loaded {
		f.data, err = f.fsys.ReadFile(f.name)
		f.loaded = err == nil
	}
	return err
}

func (f *file) readAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errNegativeOffset
	}
	if f.flag&hackpadfs.FlagWriteOnly != 0 {
		return 0, fs.ErrPermission
	}
	if err := f.load(); err != nil {
		return 0, err
	}
	n := copy(p, f.data[min(offset, int64(len(f.data))):])
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// grow readies the file for a change and pads it with zeros to at least size.
func (f *file) grow(size int64) error {
	if !f.writable() {
		return fs.ErrPermission
	}
	if size < 0 || size > maxSize {
		return hackpadfs.ErrInvalid
	}
	if err := f.load(); err != nil {
		return err
	}
	f.data = append(f.data, make([]byte, max(0, int(size)-len(f.data)))...)
	f.dirty = true
	return nil
}

func (f *file) writeAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errNegativeOffset
	}
	if err := f.grow(offset + int64(len(p))); err != nil {
		return 0, err
	}
	return copy(f.data[offset:], p), nil
}

func (f *file) flush() (err error) {
	if f.dirty {
		err = f.fsys.WriteFile(f.name, f.data, f.perm)
		f.dirty = err != nil
	}
	return err
}

func (f *file) Read(p []byte) (n int, err error) {
	err = f.do("read", func() error {
		n, err = f.readAt(p, f.offset)
		f.offset += int64(n)
		if n > 0 {
			return nil
		}
		return err
	})
	return n, err
}

func (f *file) ReadAt(p []byte, offset int64) (n int, err error) {
	err = f.do("readat", func() error {
		n, err = f.readAt(p, offset)
		return err
	})
	return n, err
}

func (f *file) Write(p []byte) (n int, err error) {
	err = f.do("write", func() error {
		if f.flag&hackpadfs.FlagAppend != 0 {
			if err := f.load(); err != nil {
				return err
			}
			f.offset = int64(len(f.data))
		}
		n, err = f.writeAt(p, f.offset)
		f.offset += int64(n)
		return err
	})
	return n, err
}

func (f *file) WriteAt(p []byte, offset int64) (n int, err error) {
	err = f.do("writeat", func() error {
		n, err = f.writeAt(p, offset)
		return err
	})
	return n, err
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	err := f.do("seek", func() error {
		switch whence {
		case io.SeekStart:
		case io.SeekCurrent:
			offset += f.offset
		case io.SeekEnd:
			if err := f.load(); err != nil {
				return err
			}
			offset += int64(len(f.data))
		default:
			return hackpadfs.ErrInvalid
		}
		if offset < 0 {
			return hackpadfs.ErrInvalid
		}
		f.offset = offset
		return nil
	})
	if err != nil {
		return 0, err
	}
	return offset, nil
}

func (f *file) Truncate(size int64) error {
	return f.do("truncate", func() error {
		if err := f.grow(size); err != nil {
			return err
		}
		f.data = f.data[:size]
		return nil
	})
}

func (f *file) Stat() (info fs.FileInfo, err error) {
	err = f.do("stat", func() error {
		info = f.info
		if f.loaded && !info.IsDir() {
			info = Info(info.Name(), int64(len(f.data)), info.ModTime(), false)
		}
		return nil
	})
	return info, err
}

func (f *file) ReadDir(n int) (entries []fs.DirEntry, err error) {
	err = f.do("readdir", func() error {
		if !f.info.IsDir() {
			return hackpadfs.ErrNotDir
		}
		if !f.loaded {
			if f.entries, err = f.fsys.ReadDir(f.name); err != nil {
				return err
			}
			f.loaded = true
		}
		if n > 0 && len(f.entries) == 0 {
			return io.EOF
		}
		if n <= 0 || n > len(f.entries) {
			n = len(f.entries)
		}
		entries, f.entries = f.entries[:n:n], f.entries[n:]
		return nil
	})
	return entries, err
}

func (f *file) Sync() error { return f.do("sync", f.flush) }

func (f *file) Close() error {
	return f.do("close", func() error {
		f.closed = true
		return f.flush()
	})
}
