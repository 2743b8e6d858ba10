package vfs

import (
	"io/fs"

	"github.com/hack-pad/hackpadfs"

	"tabkeel/vfs/records"
)

// Backend is a hackpadfs file system that reads and writes whole files.
// WriteFile is atomic, and Remove refuses a folder that is not empty.
type Backend interface {
	hackpadfs.OpenFileFS
	hackpadfs.MkdirFS
	hackpadfs.MkdirAllFS
	hackpadfs.RemoveFS
	hackpadfs.RemoveAllFS
	hackpadfs.RenameFS
	hackpadfs.StatFS
	hackpadfs.ReadDirFS
	hackpadfs.ReadFileFS
	hackpadfs.WriteFileFS
}

// ReadableInfo is a file's description that can also read the file, which spares a
// second look-up. It fails if the file has changed since.
type ReadableInfo interface {
	fs.FileInfo
	Bytes() ([]byte, error)
}

// Config is the storage of one workspace.
type Config struct {
	// ID prefixes the workspace's records and locks.
	ID string
	// Name is what the user calls the workspace: for a folder on disk, its name.
	Name string
	// Workspace holds the user's files. No view writes to it.
	Workspace Backend
	// Medium says where Workspace is.
	Medium Medium
	// Watcher reports the changes to Workspace. It may be nil.
	Watcher Watcher
	// Agent and Assets are written directly.
	Agent, Assets Backend
	// Blobs holds staged bytes and their bases, by content hash.
	Blobs   Backend
	Records records.Store
	Locks   records.Locks
	// Overlaps are the ids of workspaces that share files with this one. A write to the disk takes their locks too.
	Overlaps []string
	// Yield lets the event loop run. Long loops call it often. It may be nil.
	Yield func()
	// Normalize and Decompose bring text to Unicode's forms NFC and NFD. Without them, the forms are different texts.
	Normalize, Decompose func(string) string
	// OnChange is called, with no lock held, after the staged changes change. It may be nil.
	OnChange func()
	// OnWrite is called, with no lock held, with the paths that changed in Workspace. It may be nil.
	OnWrite func(paths []string)
}

const (
	filePerm   fs.FileMode = 0o666
	folderPerm fs.FileMode = 0o777
)
