//go:build js && wasm

package browser

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall/js"
	"time"

	"tabkeel/vfs"
	"tabkeel/vfs/wholefile"
)

// readAttempts bounds the rereading of a file that changes under the reader.
const readAttempts = 5

// Stat implements fs.StatFS.
func (f *Folder) Stat(name string) (fs.FileInfo, error) {
	handle, err := f.find(name)
	if err != nil {
		return nil, pathError("stat", name, err)
	}
	return entry{name, handle, isFolder(handle)}.Info()
}

// ReadFile implements fs.ReadFileFS. It refuses a file past vfs.MaxFileSize
// without reading it.
func (f *Folder) ReadFile(name string) ([]byte, error) {
	handle, err := f.find(name)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	if isFolder(handle) {
		return nil, pathError("read", name, vfs.ErrIsDir)
	}
	for attempt := 1; ; attempt++ {
		data, err := readSnapshot(handle)
		// A snapshot is void once the file changes, and seems lost while the
		// file is being replaced.
		stale := errorName(err) == "NotReadableError" || errorName(err) == "NotFoundError"
		if !stale || attempt == readAttempts {
			return data, pathError("read", name, err)
		}
	}
}

func readSnapshot(handle js.Value) ([]byte, error) {
	file, err := wait(handle, "getFile")
	if err != nil {
		return nil, err
	}
	if size := int64(file.Get("size").Float()); size > vfs.MaxFileSize {
		return nil, failure(vfs.ErrTooLarge, "the file is too large: it has %d bytes, and the limit is %d MiB",
			size, vfs.MaxFileSize>>20)
	}
	buffer, err := wait(file, "arrayBuffer")
	if err != nil {
		return nil, err
	}
	return Bytes(buffer), nil
}

// ReadDir implements fs.ReadDirFS.
func (f *Folder) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := f.find(name)
	if err == nil && !isFolder(dir) {
		return nil, pathError("readdir", name, vfs.ErrNotDir)
	}
	var handles []js.Value
	if err == nil {
		handles, err = children(dir)
		err = f.orGone(err)
	}
	if err != nil {
		return nil, pathError("open", name, err)
	}
	entries := make([]fs.DirEntry, 0, len(handles))
	for _, handle := range handles {
		if base := handle.Get("name").String(); !strings.HasSuffix(base, swapSuffix) {
			entries = append(entries, entry{path.Join(name, base), handle, isFolder(handle)})
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// children lists a folder with one wait, however many entries it has.
func children(dir js.Value) ([]js.Value, error) {
	array, err := wait(js.Global().Get("Array"), "fromAsync", dir.Call("values"))
	if err != nil {
		return nil, err
	}
	handles := make([]js.Value, array.Length())
	for i := range handles {
		handles[i] = array.Index(i)
	}
	return handles, nil
}

// entry keeps its handle, so that Info needs no look-up.
type entry struct {
	path   string
	handle js.Value
	folder bool
}

func (e entry) Name() string { return path.Base(e.path) }
func (e entry) IsDir() bool  { return e.folder }

func (e entry) Type() fs.FileMode {
	if e.folder {
		return fs.ModeDir
	}
	return 0
}

func (e entry) Info() (fs.FileInfo, error) {
	if e.folder {
		return wholefile.Info(e.Name(), 0, time.Time{}, true), nil // browsers give no time for a folder
	}
	file, err := wait(e.handle, "getFile")
	if err != nil {
		return nil, pathError("stat", e.path, err)
	}
	modified := time.UnixMilli(int64(file.Get("lastModified").Float()))
	return wholefile.Info(e.Name(), int64(file.Get("size").Float()), modified, false), nil
}
