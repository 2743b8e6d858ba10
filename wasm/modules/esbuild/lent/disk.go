// Package lent shows the files that tool calls have lent as one read-only disk.
// Each call has a folder of its own, with a folder in it for each store:
// /1/workspace/src/a.ts.
package lent

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"

	"tabkeel/tools/task"
	"tabkeel/vfs"
	"tabkeel/vfs/text"
	"tabkeel/wasm/modules/module"
)

// Entries maps each name in a folder to whether it is a folder.
type Entries map[string]bool

// Disk is safe for concurrent use.
type Disk struct {
	mu     sync.Mutex
	last   int // numbers both mounts and open files
	mounts map[string]*mount
	open   map[int]*openFile
}

type mount struct {
	files module.Files
	// Resolving asks about the same few folders over and over.
	listings map[string]func() (Entries, error)
	// links holds the real path of each name that was seen to have another.
	links sync.Map
}

type openFile struct {
	folder bool
	size   int
	unread []byte
}

// NewDisk returns an empty Disk.
func NewDisk() *Disk {
	// Descriptors up to 2 are the standard streams.
	return &Disk{last: 2, mounts: map[string]*mount{}, open: map[int]*openFile{}}
}

// Mount shows files under root until unmount is called.
func (d *Disk) Mount(files module.Files) (root string, unmount func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.last++
	name := strconv.Itoa(d.last)
	d.mounts[name] = &mount{files: files, listings: map[string]func() (Entries, error){}}
	return "/" + name, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.mounts, name)
	}
}

// locate gives the mount that holds name, and the path that its files know it by.
// That path is empty for the mount itself.
func (d *Disk) locate(name string) (*mount, string, error) {
	first, rest, _ := strings.Cut(strings.TrimPrefix(path.Clean(name), "/"), "/")
	d.mu.Lock()
	defer d.mu.Unlock()
	m := d.mounts[first]
	store, inside, _ := strings.Cut(rest, "/")
	switch {
	case m != nil && rest == "":
		return m, "", nil
	case m == nil || !stores()[store]:
		return nil, "", fs.ErrNotExist
	}
	return m, store + "://" + inside, nil
}

func stores() Entries {
	return Entries{string(vfs.Workspace): true, string(vfs.Agent): true, string(vfs.Assets): true}
}

// List gives what a folder holds. The result must not be changed.
func (d *Disk) List(name string) (Entries, error) {
	if name == "/" {
		return Entries{}, nil
	}
	m, lentPath, err := d.locate(name)
	if err != nil {
		return nil, err
	}
	if lentPath == "" {
		return stores(), nil
	}
	d.mu.Lock()
	list := m.listings[lentPath]
	if list == nil {
		list = sync.OnceValues(func() (Entries, error) {
			answer, err := m.files(task.FileRequest{Op: "list", Path: lentPath})
			entries := Entries{}
			for _, entry := range answer.Entries {
				entries[entry.Name] = entry.Folder
				m.note(path.Join(name, entry.Name), entry)
			}
			return entries, err
		})
		m.listings[lentPath] = list
	}
	d.mu.Unlock()
	return list()
}

// IsFolder fails for what does not exist.
func (d *Disk) IsFolder(name string) (bool, error) {
	if name == "/" {
		return true, nil
	}
	m, lentPath, err := d.locate(name)
	if err != nil || lentPath == "" {
		return true, err
	}
	siblings, _ := d.List(path.Dir(name)) // A folder that cannot be listed may hold what can be read.
	if folder, listed := siblings[path.Base(name)]; listed {
		return folder, nil
	}
	answer, err := m.files(task.FileRequest{Op: "stat", Path: lentPath})
	if err != nil {
		return false, err
	}
	m.note(path.Clean(name), *answer.Info)
	return answer.Info.Folder, nil
}

func (m *mount) note(name string, info task.FileInfo) {
	if info.Real != "" {
		first, _, _ := strings.Cut(name[1:], "/")
		m.links.Store(name, path.Join("/", first, string(vfs.Workspace), info.Real))
	}
}

// Link gives the real path of a name that IsFolder has found, or "" if that is the name itself.
func (d *Disk) Link(name string) (target string) {
	if m, _, err := d.locate(name); err == nil {
		found, _ := m.links.Load(path.Clean(name))
		target, _ = found.(string)
	}
	return target
}

// Open returns a descriptor. Text is read as UTF-8 with no BOM, which is all that esbuild knows.
func (d *Disk) Open(name string) (int, error) {
	folder, err := d.IsFolder(name)
	var data []byte
	if err == nil && !folder {
		data, err = d.content(name)
	}
	if err != nil {
		return 0, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.last++
	d.open[d.last] = &openFile{folder, len(data), data}
	return d.last, nil
}

func (d *Disk) content(name string) ([]byte, error) {
	m, lentPath, err := d.locate(name)
	if err != nil {
		return nil, err
	}
	answer, err := m.files(task.FileRequest{Op: "read", Path: lentPath})
	if decoded, _, notText := text.Decode(answer.Data); notText == nil {
		return []byte(decoded), err
	}
	return answer.Data, err
}

// Describe tells what a descriptor stands for.
func (d *Disk) Describe(descriptor int) (folder bool, size int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if file := d.open[descriptor]; file != nil {
		return file.folder, file.size
	}
	return false, 0
}

// Read takes up to limit bytes, and none at the end.
func (d *Disk) Read(descriptor, limit int) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	file := d.open[descriptor]
	if file == nil || file.folder {
		return nil, fs.ErrInvalid
	}
	data := file.unread[:min(limit, len(file.unread))]
	file.unread = file.unread[len(data):]
	return data, nil
}

// Close frees a descriptor.
func (d *Disk) Close(descriptor int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.open, descriptor)
}
