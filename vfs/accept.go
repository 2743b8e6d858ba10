package vfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/hack-pad/hackpadfs"
)

// Accepted says what became of each selected change.
type Accepted struct {
	// Applied are now on disk.
	Applied []string `json:"applied"`
	// Conflicts are still staged, and their files are as they were.
	Conflicts []string `json:"conflicts"`
}

// Accept writes the selected changes to disk: all of them for a nil selection,
// none for an empty one. It leaves alone a file that changed on disk meanwhile.
// With an error it also returns what was applied before; the rest stays staged.
func (f *FS) Accept(ctx context.Context, selection []Selection) (Accepted, error) {
	result := Accepted{Applied: []string{}, Conflicts: []string{}}
	var failure error
	err := f.update(ctx, func(t *transaction) error {
		units, err := f.index.selected(selection)
		if err != nil {
			return err
		}
		steps, err := f.plan(ctx, units, true)
		if err != nil {
			return err
		}
		a := acceptance{t: t, disk: f.config.Workspace, done: map[*step]bool{}}
		failure = a.run(steps)
		for _, s := range steps {
			if s.conflict {
				result.Conflicts = append(result.Conflicts, s.name)
			} else if a.done[s] {
				result.Applied = append(result.Applied, s.name)
				t.settle(s.unit)
				if s.Staged.exists() {
					t.confirmFolders(s.name)
				}
			}
		}
		return nil // What reached the disk is recorded even after a failure.
	})
	return result, errors.Join(failure, err)
}

// acceptance carries out a plan.
type acceptance struct {
	t    *transaction
	disk Backend
	done map[*step]bool
}

// run writes before it removes, except where something is in the way.
func (a acceptance) run(steps []*step) error {
	for _, phase := range []func(*step) error{a.writeFree, a.remove, a.writeBlocked} {
		for _, s := range steps {
			if err := a.t.fs.pause(a.t.ctx); err != nil {
				return err
			}
			if s.conflict || a.done[s] {
				continue
			}
			if err := phase(s); errors.Is(err, ErrChanged) {
				s.conflict = true
			} else if err != nil {
				return pathError("accept", s.name, err)
			}
		}
	}
	return nil
}

// unchanged looks again just before a write, since a long accept leaves time for an outside edit.
func (a acceptance) unchanged(name string, found version) error {
	now, err := a.t.staged.onDisk(name, found, false)
	if err == nil && !now.same(found) {
		return ErrChanged
	}
	return err
}

func (a acceptance) writeFree(s *step) error {
	if !s.Staged.isFile() || len(s.blockers) > 0 {
		return nil
	}
	if s.foundSource.isFile() && !s.found.exists() {
		// A rename keeps the file's mode where the backend can. A real folder copies
		// and deletes when the new name has an extension, which loses it.
		if _, err := a.t.fs.blobs.verified(s.Staged); err != nil {
			return err
		}
		if err := errors.Join(a.unchanged(s.source, s.foundSource), a.unchanged(s.name, s.found)); err != nil {
			return err
		}
		if err := a.disk.MkdirAll(path.Dir(s.name), folderPerm); err != nil {
			return err
		}
		if err := a.disk.Rename(s.source, s.name); err != nil {
			return err
		}
		s.found, s.foundSource = s.foundSource, version{}
	}
	if err := a.write(s); err != nil {
		return err
	}
	a.done[s] = s.source == ""
	return nil
}

func (a acceptance) write(s *step) error {
	if s.found.same(s.Staged) {
		return nil
	}
	data, err := a.t.fs.blobs.verified(s.Staged)
	if err != nil {
		return err
	}
	if s.found.Folder {
		// Removing the blockers may have taken the emptied folder along.
		if err := a.removeEmpty(s.name); err != nil {
			return err
		}
		s.found = version{}
	}
	if err := a.unchanged(s.name, s.found); err != nil {
		return err
	}
	if err := a.disk.MkdirAll(path.Dir(s.name), folderPerm); err != nil {
		return err
	}
	return a.disk.WriteFile(s.name, data, filePerm)
}

// removeEmpty returns ErrChanged for anything but an empty folder.
func (a acceptance) removeEmpty(name string) error {
	info, err := a.disk.Stat(name)
	switch {
	case missing(err):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return ErrChanged
	}
	if err = a.disk.Remove(name); errors.Is(err, hackpadfs.ErrNotEmpty) || errors.Is(err, fs.ErrExist) {
		return ErrChanged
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
	case found.isFile():
		if s.source != "" {
			// The source goes only if its replacement can be written.
			if _, err := a.t.fs.blobs.verified(s.Staged); err != nil {
				return err
			}
		}
		if err = a.unchanged(name, found); err == nil {
			err = a.disk.Remove(name)
		}
	case s.source == "" && s.Base.Folder:
		err = a.removeEmpty(name)
	}
	if err != nil {
		return err
	}
	a.prune(path.Dir(name))
	a.done[s] = len(s.blockers) == 0 && !s.Staged.Folder || !s.Staged.exists()
	return nil
}

// prune removes the folders that a removal has emptied. Remove refuses one
// that holds anything, even what the browser does not list.
func (a acceptance) prune(folder string) {
	for folder != "." && a.removeEmpty(folder) == nil {
		folder = path.Dir(folder)
	}
}

func (a acceptance) writeBlocked(s *step) (err error) {
	if s.Staged.Folder {
		err = a.disk.MkdirAll(s.name, folderPerm)
	} else {
		err = a.write(s)
	}
	if errors.Is(err, ErrNotDir) {
		return ErrChanged
	}
	a.done[s] = err == nil
	return err
}

// settle forgets a unit, and the folders above it that were staged only for its sake.
func (t *transaction) settle(u unit) {
	for _, name := range []string{u.name, u.source} {
		if name == "" {
			continue
		}
		t.drop(name)
		for above := path.Dir(name); above != "."; above = path.Dir(above) {
			if n := t.fs.index.nodes[above]; n != nil && n.entry != nil && len(n.children) == 0 &&
				!n.entry.Base.isFile() && !n.entry.Staged.isFile() {
				t.drop(above)
			}
		}
	}
}

// confirmFolders forgets what was staged for the folders above a path that is now on disk.
func (t *transaction) confirmFolders(name string) {
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if e := t.fs.index.entries[above]; e != nil && !e.Base.isFile() && !e.Staged.isFile() {
			t.drop(above)
		}
	}
}

// Reject drops the selected changes: all of them for a nil selection, none for
// an empty one. It refuses to bring back a file where a remaining change needs
// a folder, or the other way round.
func (f *FS) Reject(ctx context.Context, selection []Selection) error {
	return f.update(ctx, func(t *transaction) error {
		units, err := f.index.selected(selection)
		if err != nil {
			return err
		}
		var restored []string
		for _, u := range units {
			f.config.Yield()
			t.settle(u)
			if u.Base.exists() {
				restored = append(restored, u.name)
			}
			if u.source != "" {
				restored = append(restored, u.source)
			}
		}
		for _, name := range restored {
			if err := t.uncover(name); err != nil {
				return err
			}
		}
		return nil
	})
}

// uncover lets the disk show again at name.
func (t *transaction) uncover(name string) error {
	x := t.fs.index
	if n := x.nodes[name]; n != nil && n.live > 0 && t.before[name].Base.isFile() {
		return fmt.Errorf("the file %s cannot come back while a folder is staged in its place; reject the changes in that folder with it: %w", name, fs.ErrExist)
	}
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		e := x.entries[above]
		if e != nil && e.Staged.isFile() {
			return fmt.Errorf("%s cannot come back while %s is staged as a file; reject the two together: %w", name, above, fs.ErrExist)
		}
		if e.wasFolder() {
			t.drop(above)
		}
	}
	return nil
}
