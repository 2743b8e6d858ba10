//go:build js && wasm

package browser

import (
	"context"
	"io/fs"
	"path"
	"strings"
	"sync"
	"syscall/js"
	"time"

	"github.com/hack-pad/hackpadfs"

	"tabkeel/vfs"
	"tabkeel/vfs/wholefile"
)

const (
	// swapSuffix ends the name of the file that Chromium fills during a write.
	swapSuffix = ".crswap"
	// handleLifetime is how long reads reuse the handles of folders. It spans a
	// burst of reads, and bounds how long a folder that another program has
	// swapped for a symbolic link can go unnoticed.
	handleLifetime = time.Second
)

// Folder is a file system over a FileSystemDirectoryHandle, on disk or in OPFS.
// Browsers show neither permission bits nor symbolic links, so it has none.
type Folder struct {
	root js.Value
	// private says that root is in OPFS.
	private bool
	medium  vfs.Medium

	// naming lets names come and go one at a time: the browser has no exclusive
	// create, and fails a removal that meets another. Locks keep other tabs out.
	// Renames, whose callers pick distinct names, may overlap one another.
	naming sync.RWMutex

	mu      sync.Mutex
	recent  map[string]lookup // of folders, by path
	expires time.Time
	// observer and changed are set by Watch.
	observer js.Value
	changed  func(name string)
}

// lookup gives the handle of a folder. Those who ask at once share one request.
type lookup func() (js.Value, error)

// NewFolder returns the file system under a directory handle.
func NewFolder(handle js.Value) *Folder { return &Folder{root: handle} }

// Open implements fs.FS.
func (f *Folder) Open(name string) (fs.File, error) {
	return f.OpenFile(name, hackpadfs.FlagReadOnly, 0)
}

// OpenFile implements hackpadfs.OpenFileFS.
func (f *Folder) OpenFile(name string, flag int, perm fs.FileMode) (hackpadfs.File, error) {
	if flag&hackpadfs.FlagCreate != 0 {
		f.naming.Lock()
		defer f.naming.Unlock()
	}
	return wholefile.Open(f, name, flag, perm)
}

// wait runs a file operation to its end: one that is given up halfway would
// still happen, with nobody to clean up after it.
func wait(object js.Value, method string, args ...any) (js.Value, error) {
	return awaitCall(context.Background(), object, method, args...)
}

func isFolder(handle js.Value) bool { return handle.Get("kind").String() == "directory" }

func checkName(name string) error {
	if !fs.ValidPath(name) {
		return hackpadfs.ErrInvalid
	}
	if strings.HasSuffix(name, swapSuffix) {
		return failure(vfs.ErrBadPath, "the browser keeps names that end in %s for its own use; choose another", swapSuffix)
	}
	return nil
}

// child returns the handle of a file or folder in dir.
func child(dir js.Value, name string) (js.Value, error) {
	handle, err := wait(dir, "getFileHandle", name)
	if errorName(err) == "TypeMismatchError" {
		return wait(dir, "getDirectoryHandle", name)
	}
	return handle, err
}

// subfolder returns the handle of a folder in dir.
func subfolder(dir js.Value, name string, create bool) (js.Value, error) {
	handle, err := wait(dir, "getDirectoryHandle", name, map[string]any{"create": create})
	if errorName(err) == "TypeMismatchError" {
		err = vfs.ErrNotDir
	} else if create {
		err = orLink(dir, err)
	}
	return handle, err
}

// descend walks from the root to a folder, trusting no earlier handle.
func (f *Folder) descend(name string, create bool) (dir js.Value, err error) {
	if name == "." {
		return f.root, nil
	}
	if dir, err = f.descend(path.Dir(name), create); err != nil {
		return dir, err
	}
	if dir, err = subfolder(dir, path.Base(name), create); err == nil {
		f.remember(name, dir)
	}
	return dir, err
}

func (f *Folder) remember(name string, dir js.Value) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.recentFolders()[name] = func() (js.Value, error) { return dir, nil }
}

// recentFolders needs f.mu.
func (f *Folder) recentFolders() map[string]lookup {
	if now := time.Now(); now.After(f.expires) {
		f.recent, f.expires = map[string]lookup{}, now.Add(handleLifetime)
	}
	return f.recent
}

// recentFolder walks to a folder from the nearest one above it whose handle is recent.
func (f *Folder) recentFolder(name string) (js.Value, error) {
	if name == "." {
		return f.root, nil
	}
	f.mu.Lock()
	recent := f.recentFolders()
	look := recent[name]
	if look == nil {
		look = sync.OnceValues(func() (js.Value, error) {
			above, err := f.recentFolder(path.Dir(name))
			if err != nil {
				return above, err
			}
			return subfolder(above, path.Base(name), false)
		})
		recent[name] = look
	}
	f.mu.Unlock()
	return look()
}

// parent returns the folder in which name is to be changed.
func (f *Folder) parent(name string) (js.Value, error) {
	if err := checkName(name); err != nil {
		return js.Undefined(), err
	}
	return f.descend(path.Dir(name), false)
}

// find returns the handle of a file or folder, for reading. A handle stands
// for a path, so a recent one sees what is there now; but only a walk from the
// root can say why a look-up fails.
func (f *Folder) find(name string) (js.Value, error) {
	if err := checkName(name); err != nil || name == "." {
		return f.root, err
	}
	if dir, err := f.recentFolder(path.Dir(name)); err == nil {
		if handle, err := child(dir, path.Base(name)); err == nil {
			return handle, nil
		}
	}
	dir, err := f.parent(name)
	if err != nil {
		return dir, err
	}
	return child(dir, path.Base(name))
}

// checkRoot fails if the folder itself is gone or may not be read.
func (f *Folder) checkRoot() error {
	_, err := wait(f.root.Call("keys"), "next")
	if name := errorName(err); name == "NotFoundError" || name == "TypeMismatchError" {
		return unavailable("the folder %q was moved or deleted; put it back, or attach its workspace to the folder's new place",
			f.root.Get("name").String())
	}
	return explainFile(err)
}

// orGone puts a missing root in the place of the missing entry that it causes.
func (f *Folder) orGone(err error) error {
	if errorName(err) == "NotFoundError" {
		if gone := f.checkRoot(); gone != nil {
			return gone
		}
	}
	return err
}
