package staging

import (
	"context"
	"errors"
	"path"

	"github.com/hack-pad/hackpadfs"

	"tabkeel/vfs"
	"tabkeel/vfs/diff"
)

// Why a change conflicts, beside the reasons of a merge.
const (
	whyCreated   = "A different file of this name is on disk."
	whyDeleted   = "The file was deleted or moved on disk."
	whyEdited    = "The file changed on disk after its deletion was staged."
	whyBlocked   = "A file is on disk where a folder is needed, or a folder where a file is."
	whyRaced     = "The file changed while it was being written."
	whyWithdrawn = "The change is no longer the one that was reviewed."
)

// step is a unit, with what the disk holds in its way. Its Staged is what will
// be written: the accepted part, merged with the disk.
type step struct {
	unit
	was                entry   // the unit's entry as it is staged
	took               version // the accepted part
	found, foundSource version
	// before and beforeSource are what history keeps: what was found, unless a write that was cut short left that.
	before, beforeSource version
	// blockers are the files and empty folders that must go before this can be written.
	blockers  []string
	conflict  string // the reason
	overlaps  []diff.Overlap
	diskHunks []diff.Hunk
	// failure is why the step could not be checked or written.
	failure error
	done    bool
	// unsure marks a step that may have changed the disk, and halfMoved a move that was given up.
	unsure, halfMoved bool
}

// waiting reports that the step is still to be carried out.
func (s *step) waiting() bool { return !s.done && s.conflict == "" && s.failure == nil }

// reason is the step's failure, without the name of its file.
func (s *step) reason() string {
	if move, ok := errors.AsType[*hackpadfs.LinkError](s.failure); ok {
		return move.Err.Error()
	}
	return vfs.Cause(s.failure).Error()
}

// landed reports that the disk holds the step's result.
func (s *step) landed() bool {
	inPlace := s.found.same(s.Staged) || s.found.Folder && s.Base.isFile() && !s.Staged.exists()
	return s.done || inPlace && !s.foundSource.isFile()
}

// diskRevision is what a conflict adds to the revision of its change.
func (s *step) diskRevision() string {
	return "." + vfs.Hash([]byte(s.found.Hash + "/" + s.foundSource.Hash))[:16]
}

// removes returns the path that the step takes off the disk, or "".
func (s *step) removes() string {
	if s.source == "" && s.Base.exists() && !s.Staged.isFile() {
		return s.name
	}
	return s.source
}

// planner compares changes with the disk. Without a transaction it only looks
// ahead: it stores nothing, and trusts a file whose size and time are those of its base.
type planner struct {
	overlay
	fs *state
	t  *transaction
}

func (p planner) plan(ctx context.Context, units []unit) ([]*step, error) {
	p.spellings = map[string]map[string]bool{}
	pending := map[string]*write{}
	for _, s := range p.fs.index.snapshots {
		for i, w := range s.Pending {
			pending[w.Path] = &s.Pending[i]
		}
	}
	steps, disk := make([]*step, len(units)), p.disk
	for i, u := range units {
		if err := p.fs.pause(ctx); err != nil {
			return nil, err
		}
		if i%sideBySide == 0 && len(units) >= minPrepared {
			p.disk = p.prepare(disk, units[i:min(i+sideBySide, len(units))])
		}
		s := &step{unit: u, was: u.entry}
		if u.part.exists() {
			s.Staged = u.part
		}
		s.took, steps[i] = s.Staged, s
		if u.stale() {
			s.conflict = whyWithdrawn
		} else {
			s.failure = p.inspect(ctx, s, pending[u.name])
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// A step that waits for a removal fails with it, and may fail others in turn.
	for settled := false; !settled; {
		settled = true
		removed := map[string]bool{}
		for _, s := range steps {
			if s.conflict == "" && s.failure == nil {
				removed[s.removes()] = true
			}
		}
		for _, s := range steps {
			for _, name := range s.blockers {
				if s.conflict == "" && !removed[name] {
					s.conflict, settled = whyBlocked, false
				}
			}
		}
	}
	return steps, nil
}

// unread stands for the hash of a file that is too large to read.
const unread = "unread"

// onDisk returns what the disk holds at name.
func (o overlay) onDisk(name string, base version, thorough bool) (version, error) {
	info, err := o.disk.Stat(name)
	switch {
	case vfs.Missing(err):
		return version{}, nil
	case err != nil:
		return version{}, err
	case info.IsDir():
		return version{Folder: true}, nil
	}
	v := version{Hash: unread, Size: info.Size(), Time: info.ModTime().UnixMilli()}
	if !thorough && base.isFile() && v.Size == base.Size && v.Time == base.Time {
		return base, nil
	}
	if v.Size > vfs.MaxFileSize {
		return v, nil
	}
	data, err := o.disk.ReadFile(name)
	v.Hash = vfs.Hash(data)
	return v, err
}

// look is onDisk, but finds nothing where the disk answers for the other name
// of a rename that only changes case.
func (p planner) look(name string, base version) (v version, twin bool, err error) {
	if v, err = p.onDisk(name, base, p.t != nil); err != nil || !v.exists() || !p.index.hasTwin(name) {
		return v, false, err
	}
	exact, err := p.spelledOnDisk(name)
	if err != nil || !exact {
		return version{}, true, err
	}
	return v, false, nil
}

// inspect fills in a step. cut is the journal's pending write to the same path, if any.
func (p planner) inspect(ctx context.Context, s *step, cut *write) (err error) {
	var twin bool
	if s.found, twin, err = p.look(s.name, s.Base); err != nil {
		return err
	}
	if twin {
		s.blockers = p.index.twinsOf(s.name)
	}
	if s.source != "" {
		if s.foundSource, _, err = p.look(s.source, s.carried); err != nil {
			return err
		}
		if s.foundSource.Folder {
			s.foundSource = version{}
		}
	}
	s.before, s.beforeSource = s.found, s.foundSource
	if cut != nil && !cut.Before.isFile() && cut.After.isFile() {
		// A tab that dies while it creates a file leaves it empty, and a move may stop at any stage.
		if s.found.isFile() && (s.found.Size == 0 || s.found.same(cut.Carried) || s.found.same(cut.After)) {
			s.before = cut.Before
		}
		if cut.From == s.source && !s.foundSource.isFile() {
			s.beforeSource = cut.Carried
		}
	}
	if err := p.combine(s); err != nil {
		return err
	}
	if s.withdrawn && !s.landed() {
		s.conflict = whyWithdrawn
	}
	switch {
	case s.conflict != "" || s.found.same(s.Staged):
	case s.found.Folder && s.Staged.isFile():
		items, err := p.fs.tree(ctx, p.disk, s.name)
		if errors.Is(err, vfs.ErrTooLarge) || s.Base.isFile() {
			s.conflict = whyBlocked
		} else if err != nil {
			return err
		}
		for _, it := range items {
			// An accept that was cut short leaves emptied folders, which no change is staged to remove.
			name := path.Join(s.name, it.Name)
			n := p.index.nodes[name]
			if !it.Folder || it.Empty && (!s.Base.Folder && cut == nil || it.Name != "." && n != nil && len(n.children) == 0) {
				s.blockers = append(s.blockers, name)
			}
		}
	case s.found.Folder && s.Base.isFile():
		// The file is gone already, and the folder in its place is left alone.
		s.before = version{}
	case !s.found.exists() && s.Staged.exists():
		return p.findFileAbove(s)
	}
	return nil
}

// findFileAbove notes a file that stands where the step needs a folder.
func (o overlay) findFileAbove(s *step) error {
	for above := path.Dir(s.name); above != "."; above = path.Dir(above) {
		info, err := o.disk.Stat(above)
		if vfs.Missing(err) {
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
		if vfs.Fold(at) == vfs.Fold(name) {
			if e := x.entries[at]; at != name && e != nil && e.Base.exists() {
				twins = append(twins, at)
			}
			return
		}
		for child := range x.nodes[at].children {
			if next := path.Join(at, child); vfs.Within(vfs.Fold(name), vfs.Fold(next)) {
				descend(next)
			}
		}
	}
	descend(".")
	return twins
}
