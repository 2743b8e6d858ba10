package vfs

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"tabkeel/vfs/gitindex"
)

// This file decides whether a real folder can be moved, copied or deleted with all that it holds.

// What keeps a folder from being taken whole, as the end of a sentence about a path.
const (
	aRepository = "belongs to a git repository, and a browser cannot make a .git again"
	aLink       = "is a symbolic link in git's index, and a browser can neither see nor make links"
	aHiddenName = "is in git's index, and a browser hides that name"
	aPipe       = "is empty, and a browser cannot tell it from a named pipe or a socket, which it could not make again"
	aHiddenOne  = "holds something that the browser hides, such as a symbolic link, Thumbs.db or a name with a colon"
	aLinkOrLock = "holds a symbolic link, which the browser hides, or else is read-only or in use"
	aConflict   = "has a conflict, which must be settled with the rest of the folder"
	aNewFile    = "has appeared since, and would stay behind"
)

// notWhole is an ErrNotWhole that names what is in the way.
type notWhole struct{ folder, path, why string }

func (e *notWhole) Error() string { return e.folder + " was left as it is: " + e.path + " " + e.why }
func (e *notWhole) Unwrap() error { return ErrNotWhole }

// checkWhole fails if what can be known without touching the disk speaks against taking the tree at root.
func (f *FS) checkWhole(o overlay, root string, items []item) error {
	if f.config.Medium == InBrowser {
		return nil
	}
	for _, it := range items {
		if name := path.Join(root, it.name); fold(path.Base(name)) == ".git" {
			return &notWhole{root, name, aRepository}
		}
	}
	if !items[0].folder {
		return nil
	}
	tracked, _ := f.Tracked(root) // Without the index, the trial still finds what is hidden.
	known := map[string]bool{}
	for _, file := range tracked {
		f.config.Yield()
		if known[file.Name] = true; f.hides(file) {
			if file.Mode == gitindex.Link {
				return &notWhole{root, file.Name, aLink}
			}
			return &notWhole{root, file.Name, aHiddenName}
		}
	}
	for _, it := range items {
		name := path.Join(root, it.name)
		if f.config.Medium != UnixFolder || it.folder || known[name] || o.index.entries[name] != nil || !mayBePipe(name) {
			continue
		}
		if info, err := o.disk.Stat(name); err == nil && info.Size() == 0 {
			return &notWhole{root, name, aPipe}
		}
	}
	return nil
}

// checkCreatable refuses a new .git in a real folder, which the browser would take for a lapsed permission.
func (f *FS) checkCreatable(name string) error {
	for above := name; above != "." && f.config.Medium != InBrowser; above = path.Dir(above) {
		if fold(path.Base(above)) != ".git" {
			continue
		}
		if _, err := f.config.Workspace.Stat(above); missing(err) {
			return badPath(name, "a browser cannot make a .git in a folder on disk")
		}
	}
	return nil
}

// hides reports a tracked file that the browser would not show if it were there.
func (f *FS) hides(file TrackedFile) bool {
	refused := false
	for name := file.Name; name != "."; name = path.Dir(name) {
		refused = refused || diskFault(path.Base(name)) != "" || creationFault(path.Base(name)) != ""
	}
	if !refused && file.Mode != gitindex.Link {
		return false
	}
	_, err := f.config.Workspace.Stat(file.Name)
	_, above := f.config.Workspace.Stat(path.Dir(file.Name))
	return err != nil && (refused || above == nil)
}

// holdBackBrokenFolders fails all the steps of a folder's move or deletion if one of them cannot be done.
func (t *transaction) holdBackBrokenFolders(steps []*step) {
	groups := t.emptiedFolders(steps)
	for _, root := range slices.Sorted(maps.Keys(groups)) {
		err := t.tryWhole(root, groups[root])
		for _, s := range groups[root] {
			if s.waiting() {
				s.failure = err
			}
		}
	}
}

// emptiedFolders groups the steps of an accept by the folder that they take off a real disk. It
// leaves out a folder of which only a part was selected: that is no longer the folder's operation.
func (t *transaction) emptiedFolders(steps []*step) map[string][]*step {
	if t.fs.config.Medium == InBrowser {
		return nil
	}
	x, groups := t.fs.index, map[string][]*step{}
	outermost := func(s *step) (root string) {
		name := s.removes()
		if name == "" && s.Staged.Folder {
			name = s.From
		}
		for ; name != "" && name != "."; name = path.Dir(name) {
			if e := x.entries[name]; e.wasFolder() && !x.nodes[name].isFolder() {
				root = name
			}
		}
		return root
	}
	for _, s := range steps {
		if root := outermost(s); root != "" {
			groups[root] = append(groups[root], s)
		}
	}
	if len(groups) == 0 {
		return nil
	}
	staged := map[string]int{}
	for _, u := range x.units() {
		staged[outermost(&step{unit: u})]++
	}
	for root, group := range groups {
		if len(group) < staged[root] {
			delete(groups, root)
		}
	}
	return groups
}

// tryWhole fails unless steps can take all of the folder at root off the disk, and put it where it is bound.
func (t *transaction) tryWhole(root string, steps []*step) error {
	if t.fs.config.Medium == InBrowser {
		return nil
	}
	for _, s := range steps {
		if s.failure != nil {
			return fmt.Errorf("%s was left as it is, because of %s: %w", root, s.removes(), cause(s.failure))
		} else if s.conflict != "" {
			return &notWhole{root, s.removes(), aConflict}
		}
	}
	items, err := t.fs.tree(t.ctx, t.fs.config.Workspace, Path{Workspace, root})
	if missing(err) || err == nil && !items[0].folder {
		return nil
	} else if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, s := range steps {
		taken[s.removes()] = true
	}
	for _, it := range items {
		if name := path.Join(root, it.name); !it.folder && !taken[name] {
			return &notWhole{root, name, aNewFile}
		}
	}
	return t.tryEmptying(root, items, t.newFolders(steps))
}

// newFolders returns the outermost folders that steps have to make. A hidden link may have the name of one.
func (t *transaction) newFolders(steps []*step) (names []string) {
	exists := map[string]bool{".": true}
	var look func(folder string) bool
	look = func(folder string) bool {
		if _, seen := exists[folder]; !seen {
			if exists[folder] = false; look(path.Dir(folder)) {
				info, err := t.fs.config.Workspace.Stat(folder)
				if exists[folder] = err == nil && info.IsDir(); err != nil {
					names = append(names, folder)
				}
			}
		}
		return exists[folder]
	}
	for _, s := range steps {
		if s.Staged.Folder {
			look(s.name)
		} else if s.Staged.isFile() {
			look(path.Dir(s.name))
		}
	}
	return names
}

// MayHide reports a folder in which the browser may hide something.
func (v *View) MayHide(p Path) bool {
	if p.Store != Workspace || v.fs.config.Medium == InBrowser {
		return false
	}
	info, err := v.fs.config.Workspace.Stat(p.Name)
	return err == nil && info.IsDir()
}
