package vfs

import (
	"context"
	"errors"
	"path"
)

// step is a unit, with what the disk holds in its way.
type step struct {
	unit
	found, foundSource version
	// blockers are the files and empty folders that must go before this can be written.
	blockers []string
	conflict bool
}

// removes returns the path that the step takes off the disk, or "".
func (s *step) removes() string {
	if s.source == "" && s.Base.exists() && !s.Staged.isFile() {
		return s.name
	}
	return s.source
}

// plan compares units with the disk. Unless thorough, it trusts a file whose
// size and time are those of its base.
func (f *FS) plan(ctx context.Context, units []unit, thorough bool) ([]*step, error) {
	o := f.overlay()
	o.spellings = map[string]map[string]bool{}
	steps := make([]*step, len(units))
	for i, u := range units {
		if err := f.pause(ctx); err != nil {
			return nil, err
		}
		steps[i] = &step{unit: u}
		if err := f.inspect(ctx, o, steps[i], thorough); err != nil {
			return nil, pathError("check", u.name, err)
		}
	}
	// A step that waits for a removal fails with it, and may fail others in turn.
	for settled := false; !settled; {
		settled = true
		removed := map[string]bool{}
		for _, s := range steps {
			if !s.conflict {
				removed[s.removes()] = true
			}
		}
		for _, s := range steps {
			for _, name := range s.blockers {
				if !s.conflict && !removed[name] {
					s.conflict, settled = true, false
				}
			}
		}
	}
	return steps, nil
}

// onDisk returns what the disk holds at name.
func (o overlay) onDisk(name string, base version, thorough bool) (version, error) {
	info, err := o.disk.Stat(name)
	switch {
	case missing(err):
		return version{}, nil
	case err != nil:
		return version{}, err
	case info.IsDir():
		return version{Folder: true}, nil
	}
	v := version{Hash: "unread", Size: info.Size(), Time: info.ModTime().UnixMilli()}
	if !thorough && base.isFile() && v.Size == base.Size && v.Time == base.Time {
		return base, nil
	}
	if v.Size > MaxFileSize {
		return v, nil
	}
	data, err := o.disk.ReadFile(name)
	v.Hash = hashOf(data)
	return v, err
}

// inspect fills in a step. A disk that already holds the result is no
// conflict, so an accept that was cut short can be run again.
func (f *FS) inspect(ctx context.Context, o overlay, s *step, thorough bool) (err error) {
	if s.found, err = o.onDisk(s.name, s.Base, thorough); err != nil {
		return err
	}
	if s.source != "" {
		if s.foundSource, err = o.onDisk(s.source, s.carried, thorough); err != nil {
			return err
		}
		s.conflict = s.foundSource.isFile() && !s.foundSource.same(s.carried)
	}
	if s.found.exists() && o.index.hasTwin(s.name) {
		// After a rename that only changes case, the disk may be answering for the old name.
		if exact, err := o.spelledOnDisk(s.name); err != nil {
			return err
		} else if !exact {
			s.found = version{}
			s.blockers = o.index.twinsOf(s.name)
		}
	}
	halfMoved := s.source != "" && !s.foundSource.isFile() && s.found.same(s.carried)
	switch {
	case s.found.same(s.Staged) || halfMoved:
	case s.found.Folder && s.Staged.isFile() && !s.Base.isFile():
		items, err := f.tree(ctx, o.disk, Path{Workspace, s.name})
		if errors.Is(err, ErrTooLarge) {
			s.conflict = true
		} else if err != nil {
			return err
		}
		for _, it := range items {
			if !it.folder || it.empty && (it.name != "." || !s.Base.Folder) {
				s.blockers = append(s.blockers, path.Join(s.name, it.name))
			}
		}
	case s.found.Folder && s.Base.isFile() && !s.Staged.exists():
		// The file is gone already, and the folder in its place is left alone.
	case !s.found.same(s.Base) && (s.found.exists() || s.Base.isFile() && s.Staged.isFile()):
		s.conflict = true
	case !s.found.exists() && s.Staged.exists():
		return o.findFileAbove(s)
	}
	return nil
}

// findFileAbove notes a file that stands where the step needs a folder.
func (o overlay) findFileAbove(s *step) error {
	for above := path.Dir(s.name); above != "."; above = path.Dir(above) {
		info, err := o.disk.Stat(above)
		if missing(err) {
			continue
		}
		if err == nil && !info.IsDir() {
			s.blockers = append(s.blockers, above)
		}
		return err
	}
	return nil
}

// twinsOf returns the paths on disk, among the staged ones, that differ from name only in case.
func (x *index) twinsOf(name string) []string {
	var twins []string
	var descend func(at string)
	descend = func(at string) {
		if fold(at) == fold(name) {
			if e := x.entries[at]; at != name && e != nil && e.Base.exists() {
				twins = append(twins, at)
			}
			return
		}
		for child := range x.nodes[at].children {
			if next := path.Join(at, child); within(fold(name), fold(next)) {
				descend(next)
			}
		}
	}
	descend(".")
	return twins
}
