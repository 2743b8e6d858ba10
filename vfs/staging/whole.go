package staging

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"tabkeel/vfs"
	"tabkeel/vfs/staging/aside"
)

// This file decides whether a real folder can be moved, copied or deleted with all that it holds.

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
	if t.ws.config.Medium == vfs.InBrowser {
		return nil
	}
	x, groups := t.Index, map[string][]*step{}
	outermost := func(s *step) (root string) {
		name := s.removes()
		if name == "" && s.Staged.Folder {
			name = s.From
		}
		for ; name != "" && name != "."; name = path.Dir(name) {
			if e := x.Entries[name]; e.WasFolder() && !x.Nodes[name].IsFolder() {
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
	for _, u := range unitsIn(x) {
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
	if t.ws.config.Medium == vfs.InBrowser {
		return nil
	}
	for _, s := range steps {
		if s.failure != nil {
			return fmt.Errorf("%s was left as it is, because of %s: %w", root, s.removes(), vfs.Cause(s.failure))
		} else if s.conflict != "" {
			return vfs.NotWhole(root, s.removes(), "has a conflict, which must be settled with the rest of the folder")
		}
	}
	items, err := t.ws.tree(t.Ctx, t.ws.config.Workspace, root)
	if vfs.Missing(err) || err == nil && !items[0].Folder {
		return nil
	} else if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, s := range steps {
		taken[s.removes()] = true
	}
	for _, it := range items {
		if name := path.Join(root, it.Name); !it.Folder && !taken[name] {
			return vfs.NotWhole(root, name, aside.NewFile)
		}
	}
	return t.ws.trial.Run(t.Ctx, root, items, t.newFolders(steps), t.Now)
}

// newFolders returns the outermost folders that steps have to make. A hidden link may have the name of one.
func (t *transaction) newFolders(steps []*step) (names []string) {
	exists := map[string]bool{".": true}
	var look func(folder string) bool
	look = func(folder string) bool {
		if _, seen := exists[folder]; !seen {
			if exists[folder] = false; look(path.Dir(folder)) {
				info, err := t.ws.config.Workspace.Stat(folder)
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
		} else if s.Staged.IsFile() {
			look(path.Dir(s.name))
		}
	}
	return names
}
