package staging

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"tabkeel/vfs"
	"tabkeel/vfs/staging/ledger"
)

// acceptance carries out a plan.
type acceptance struct {
	t    *transaction
	disk vfs.Disk
	// scope, if set, is the tree outside which an emptied folder stays.
	scope string
}

// run writes before it removes, except where something is in the way. A step
// that fails holds back only itself and those that need its place, unless the
// steps belong together. Only an abort is an error.
func (a acceptance) run(steps []*step, together bool) error {
	staying := map[string]bool{}
	for _, phase := range []func(*step) error{a.writeFree, a.remove, a.writeBlocked} {
		for _, s := range steps {
			if err := a.t.ws.pause(a.t.Ctx); err != nil {
				return err
			}
			if !s.waiting() {
				continue
			}
			if i := slices.IndexFunc(s.blockers, func(name string) bool { return staying[name] }); i >= 0 {
				s.failure = fmt.Errorf("%s is in its way, and could not be removed", s.blockers[i])
			} else if err := phase(s); errors.Is(err, vfs.ErrChanged) {
				s.conflict = whyRaced
			} else {
				s.failure = err
			}
			if s.failure != nil && together {
				return nil
			} else if s.failure != nil && (s.source == "" || s.foundSource.IsFile()) {
				staying[s.removes()] = true
			}
		}
	}
	return nil
}

// unchanged looks again just before a write, since a long accept leaves time for an outside edit.
func (a acceptance) unchanged(name string, found ledger.Version) error {
	now, err := a.t.staged.onDisk(name, found)
	if err == nil && !now.Same(found) {
		return vfs.ErrChanged
	}
	return err
}

func (a acceptance) writeFree(s *step) error {
	if !s.Staged.IsFile() || len(s.blockers) > 0 {
		return nil
	}
	if s.foundSource.IsFile() && !s.found.Exists() {
		// A rename keeps the file's mode where the backend can. A real folder copies
		// and deletes when the new name has an extension, which loses it.
		if _, err := a.t.Blobs.Verified(s.Staged); err != nil {
			return err
		}
		if err := errors.Join(a.unchanged(s.source, s.foundSource), a.unchanged(s.name, s.found)); err != nil {
			return err
		}
		if err := a.disk.MkdirAll(path.Dir(s.name), vfs.FolderPerm); err != nil {
			return err
		}
		s.unsure = true
		if err := a.disk.Rename(s.source, s.name); err != nil {
			return err
		}
		s.found, s.foundSource = s.foundSource, ledger.Version{}
	}
	if err := a.write(s); err != nil {
		return err
	}
	s.done = s.source == ""
	return nil
}

func (a acceptance) write(s *step) error {
	if s.found.Same(s.Staged) {
		return nil
	}
	data, err := a.t.Blobs.Verified(s.Staged)
	if err != nil {
		return err
	}
	if s.found.Folder {
		// Removing the blockers may have taken the emptied folder along.
		items, err := a.t.ws.tree(a.t.Ctx, a.disk, s.name)
		if err != nil && !vfs.Missing(err) {
			return err
		}
		for i := len(items) - 1; i >= 0; i-- {
			if err := a.disk.RemoveEmpty(path.Join(s.name, items[i].Name)); err != nil {
				return err
			}
		}
		s.found = ledger.Version{}
	}
	if err := a.unchanged(s.name, s.found); err != nil {
		return err
	}
	if err := a.disk.MkdirAll(path.Dir(s.name), vfs.FolderPerm); err != nil {
		return err
	}
	s.unsure = true
	if err = a.disk.WriteFile(s.name, data, vfs.FilePerm); err == nil {
		s.found = s.Staged
	}
	return err
}

func (a acceptance) remove(s *step) error {
	name, found := s.removes(), s.found
	if name == "" {
		return nil
	}
	if s.source != "" {
		found = s.foundSource
	}
	var err error
	switch {
	case found.IsFile():
		if s.source != "" {
			// The source goes only if its replacement can be written.
			if _, err := a.t.Blobs.Verified(s.Staged); err != nil {
				return err
			}
		}
		if err = a.unchanged(name, found); err == nil {
			s.unsure = true
			err = a.disk.Remove(name)
		}
	case s.source == "" && s.Base.Folder:
		err = a.disk.RemoveEmpty(name)
	}
	if err != nil {
		return err
	}
	s.foundSource = ledger.Version{}
	a.prune(path.Dir(name))
	s.done = len(s.blockers) == 0 && !s.Staged.Folder || !s.Staged.Exists()
	return nil
}

// prune removes the folders that a removal has emptied. Remove refuses one
// that holds anything, even what the browser does not list.
func (a acceptance) prune(folder string) {
	for folder != "." && (a.scope == "" || vfs.Within(folder, a.scope)) && a.disk.RemoveEmpty(folder) == nil {
		folder = path.Dir(folder)
	}
}

func (a acceptance) writeBlocked(s *step) (err error) {
	if s.Staged.Folder {
		err = a.disk.MkdirAll(s.name, vfs.FolderPerm)
	} else {
		err = a.write(s)
	}
	if errors.Is(err, vfs.ErrNotDir) {
		return vfs.ErrChanged
	}
	s.done = err == nil
	return err
}

// takeBack puts the files of a half-done step as they were. The step comes from
// replan, and the disk holds only its own work.
func (a acceptance) takeBack(s *step) error {
	sourceGone := s.carried.IsFile() && !s.foundSource.IsFile()
	switch {
	case s.found.Same(s.Base):
	case s.Base.IsFile():
		if err := a.putBack(s.name, s.Base); err != nil {
			return err
		}
		s.found = s.Base
	case sourceGone && s.found.Same(s.carried) && !vfs.Within(s.name, s.source) && !vfs.Within(s.source, s.name):
		if err := a.disk.MkdirAll(path.Dir(s.source), vfs.FolderPerm); err != nil {
			return err
		}
		if err := a.disk.Rename(s.name, s.source); err != nil {
			return err
		}
		s.found, s.foundSource, sourceGone = ledger.Version{}, s.carried, false
	case s.found.IsFile():
		if err := a.disk.Remove(s.name); err != nil {
			return err
		}
		s.found = ledger.Version{}
	}
	if !sourceGone {
		return nil
	}
	err := a.putBack(s.source, s.carried)
	if err == nil {
		s.foundSource = s.carried
	}
	return err
}

// putBack writes a file from history, unless a folder with files has taken its place.
func (a acceptance) putBack(name string, was ledger.Version) error {
	found, err := a.t.staged.onDisk(name, ledger.Version{})
	if err != nil {
		return err
	}
	return a.write(&step{unit: unit{name: name, Entry: ledger.Entry{Staged: was}}, found: found.Version})
}
