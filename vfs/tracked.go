package vfs

import (
	"path"
	"strings"

	"tabkeel/vfs/gitindex"
)

// TrackedFile is a file that git's index holds. Git knows what a browser hides:
// links, names that it refuses, and which files are executable.
type TrackedFile struct {
	// Name is the path in the workspace.
	Name string
	Mode gitindex.Mode
}

// Tracked lists the tracked files at or under name, in order, as the innermost
// repository around name has them. It leaves out those that git does not expect
// on disk. It asks no guard and takes no lock, so a transaction may call it.
func (f *FS) Tracked(name string) ([]TrackedFile, error) {
	found, err := f.checkouts.Around(f.config.Workspace, name)
	if found == nil || err != nil {
		return nil, err
	}
	inside := strings.TrimPrefix(name, found.Root+"/")
	if name == found.Root {
		inside = "."
	}
	entries := found.Index.Under(inside)
	if entry, ok := found.Index.Find(inside); ok {
		entries = append([]gitindex.Entry{entry}, entries...)
	}
	var files []TrackedFile
	for i, entry := range entries {
		if !entry.SkipWorktree() && (i == 0 || entry.Name != entries[i-1].Name) {
			files = append(files, TrackedFile{path.Join(found.Root, entry.Name), entry.Mode()})
		}
	}
	return files, nil
}
