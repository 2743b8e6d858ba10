package staging

import (
	"bytes"
	"errors"
	"strings"

	"tabkeel/vfs"
	"tabkeel/vfs/diff"
)

// combine settles what a step writes where files changed on disk since its
// base: a merge, or nothing because of a conflict.
func (p planner) combine(s *step) error {
	if s.resumed && (s.landed() || s.Base.same(s.Staged) && s.source == "") {
		s.done = s.Base.same(s.Staged) && s.source == "" || s.withdrawn
		return nil
	}
	// The reviewer can only overrule the disk that they saw.
	_, seen, _ := strings.Cut(s.asked.Revision, ".")
	overrule := s.asked.Resolve != "" && (s.asked.Revision == "" || "."+seen == s.diskRevision()) &&
		s.found.Hash != unread && s.foundSource.Hash != unread

	name, base, disk := s.name, s.Base, s.before
	if s.source != "" {
		name, base, disk = s.source, s.carried, s.beforeSource
	}
	var err error
	switch {
	case disk.same(base) || disk.Folder:
	case disk.same(s.Staged) || s.source != "" && !disk.exists() && s.found.same(s.Staged):
	case !disk.exists():
		if base.isFile() && s.Staged.isFile() {
			s.conflict = whyDeleted
		}
	case !base.isFile():
		s.conflict = whyCreated
	case !s.Staged.isFile():
		s.conflict = whyEdited
	default:
		err = p.merge(s, name, base, disk, overrule)
	}
	if s.source != "" && s.before.isFile() && !s.before.same(s.Staged) && !s.before.same(s.took) && s.conflict == "" {
		s.conflict, name, base, disk = whyCreated, s.name, version{}, s.before
	}
	if overrule && s.conflict != whyRaced {
		s.conflict = ""
	}
	switch {
	case err != nil:
		return err
	case p.t == nil && s.conflict != "":
		return p.showDisk(s, name, base, disk)
	case p.t == nil || s.conflict != "" || s.resumed:
		return nil
	}
	// History needs what is about to be replaced.
	return errors.Join(p.preserve(s, s.name, s.before), p.preserve(s, s.source, s.beforeSource))
}

// read returns the file that was found at name, or nil after noting why not.
func (p planner) read(s *step, name string, found version) ([]byte, error) {
	data, _, err := vfs.ReadLimited(p.disk, name)
	if vfs.Missing(err) || err == nil && vfs.Hash(data) != found.Hash {
		s.conflict = whyRaced
		return nil, nil
	}
	return append([]byte{}, data...), err
}

// preserve stores a file from the disk, unless a blob holds it already.
func (p planner) preserve(s *step, name string, found version) error {
	if p.t.holds(found) {
		return nil
	}
	data, err := p.read(s, name, found)
	if err == nil && data != nil {
		err = p.t.storeCopy(found, data)
	}
	return err
}

// merge joins the edits that the file at name has had on disk with the staged ones.
func (p planner) merge(s *step, name string, base, disk version, overrule bool) error {
	if s.Staged.same(base) && disk.Hash != unread && !s.resumed {
		s.Staged = disk // A plain move takes the file along as it is, binary or not.
		return nil
	}
	if max(base.Size, disk.Size, s.Staged.Size) > vfs.MaxFileSize {
		s.conflict = diff.WhyLarge
		return nil
	}
	var onDisk []byte
	var err error
	if s.source != "" && !s.foundSource.isFile() {
		onDisk, err = p.blobs.verified(disk) // A move that was cut short has taken it off the disk.
	} else if onDisk, err = p.read(s, name, disk); onDisk == nil {
		return err
	}
	stored, storedErr := p.blobs.all(base, s.Staged)
	if err = errors.Join(err, storedErr); errors.Is(err, errBlobLost) {
		s.conflict = "The file changed on disk, and the browser has lost what is needed to merge it."
		return nil
	} else if err != nil {
		return err
	}
	m := diff.Merge(stored[0], onDisk, stored[1], p.fs.config.Yield)
	s.conflict, s.overlaps = m.Why, m.Overlaps
	switch {
	case s.resumed:
		// A file that holds the change was written before the cut, and edited since.
		if s.done = s.source == "" && m.Why == "" && bytes.Equal(m.Data, onDisk); !s.done {
			s.conflict = whyRaced
		}
	case m.Why != "" && (!overrule || m.Overlaps == nil):
	case p.t == nil:
		s.Staged = version{Hash: vfs.Hash(m.Data), Size: int64(len(m.Data))}
	default:
		s.Staged, err = p.t.keep(m.Data, 0)
	}
	return err
}

// showDisk notes for a conflict how the text at name differs from base.
func (p planner) showDisk(s *step, name string, base, disk version) error {
	if !disk.isFile() || max(base.Size, disk.Size) > vfs.MaxFileSize {
		return nil
	}
	old, err := p.blobs.read(base)
	if errors.Is(err, errBlobLost) {
		return nil
	}
	now, _, readErr := vfs.ReadLimited(p.disk, name)
	if err != nil || readErr != nil && !vfs.Missing(readErr) {
		return errors.Join(err, readErr)
	}
	s.diskHunks = diff.Wording(old, now, p.fs.config.Yield)
	return nil
}
