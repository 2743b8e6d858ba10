package vfs

import (
	"path"
	"strings"

	"tabkeel/vfs/checkout"
	"tabkeel/vfs/gitindex"
	"tabkeel/vfs/gitlock"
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
	found, err := f.checkouts.Around(name)
	if found == nil || err != nil {
		return nil, err
	}
	tracked, err := found.Tracked()
	if err != nil {
		return nil, err
	}
	inside := strings.TrimPrefix(name, found.Root+"/")
	if name == found.Root {
		inside = "."
	}
	entries := tracked.Under(inside)
	if entry, ok := tracked.Find(inside); ok {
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

// LinkAt returns the symbolic link that git's index has at or above p, a path that seems not to exist, or "".
func (v *View) LinkAt(p Path) string {
	if p.Store != Workspace || v.fs.config.Medium == InBrowser {
		return ""
	}
	name := p.Name
	for path.Dir(name) != "." && !v.holds(path.Dir(name)) {
		name = path.Dir(name)
	}
	tracked, _ := v.fs.Tracked(name) // Without the index, nothing tells of a link.
	if len(tracked) == 0 || tracked[0] != (TrackedFile{name, gitindex.Link}) || !v.fs.hides(tracked[0]) || !v.Shows(Path{Workspace, name}) {
		return ""
	}
	return name
}

// Checkouts returns a reader of the repositories in the workspace.
func (c Config) Checkouts() *checkout.Reader {
	return &checkout.Reader{Disk: c.Workspace, Name: c.Name, Compose: c.Normalize, Hides: func(name string) bool {
		return !ordinary(name) && (Path{Workspace, name}.fault() != "" || creationFault(name) != "")
	}}
}

// GitLocks returns the keeper of the locks that a commit takes in the workspace's .git.
func (c Config) GitLocks() gitlock.Keeper {
	return gitlock.Keeper{Disk: c.Workspace, Records: c.Records, Locks: c.Locks, Key: newLedger(c).prefix + "git-locks"}
}

// Checkout returns the git working tree whose root is folder, or nil. It reads
// .git whatever the guard says, so its names must pass Shows before they are shown.
func (v *View) Checkout(folder Path) (*checkout.Checkout, error) {
	if folder.Store != Workspace {
		return nil, nil //nolint:nilnil // The other stores hold no repository.
	}
	return v.fs.checkouts.At(folder.Name)
}

// Shows reports whether the guard lets p be named, even if no tool can use that name.
func (v *View) Shows(p Path) bool { return v.guard == nil || v.guard(p, List) == nil }
