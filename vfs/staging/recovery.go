package staging

import (
	"context"
	"fmt"
	"slices"

	"tabkeel/vfs"
)

// Notice tells of an accept or undo that was cut short.
type Notice struct{ Code, Message string }

// replan compares a snapshot's pending writes with the disk. Nothing is merged: nobody is there to review.
func (t *transaction) replan(s *snapshot) ([]*step, error) {
	units := make([]unit, len(s.Pending))
	for i, w := range s.Pending {
		e := t.fs.index.entries[w.Path]
		units[i] = unit{
			name: w.Path, entry: entry{Base: w.Before, Staged: w.After}, source: w.From, carried: w.Carried,
			resumed: true, withdrawn: w.Was != nil && (e == nil || *e != *w.Was),
		}
	}
	return t.planUnstaged(units)
}

// planUnstaged plans units that are not the staged changes.
func (t *transaction) planUnstaged(units []unit) ([]*step, error) {
	o := t.fs.overlay()
	o.index = newIndex()
	for _, u := range units {
		o.index.set(u.name, &u.entry)
		if u.source != "" {
			o.index.set(u.source, &entry{Base: u.carried})
		}
	}
	return planner{o, t.fs, t}.plan(t.ctx, units)
}

// accountedFor reports that the disk holds what some stage of w leaves, and nobody else's work.
func (s *step) accountedFor(w write) bool {
	if s.source != "" && !s.foundSource.same(w.Carried) {
		// Only a move that waits for its place takes the source off before the target is there.
		if s.foundSource.exists() || !w.Waits && !s.found.isFile() {
			return false
		}
	}
	switch {
	case s.found.same(w.Before), s.found.same(w.After):
		return true
	case s.found.isFile():
		// A tab that dies while it creates a file leaves it empty.
		return !w.Before.isFile() && w.After.isFile() && (s.found.Size == 0 || s.found.same(w.Carried))
	case s.found.Folder:
		return s.landed()
	}
	return w.Before.Folder || w.After.Folder
}

// rewritten reports a file that holds what it held, but was written since.
func rewritten(found, was version) bool {
	return found.same(was) && was.Time != 0 && found.Time != was.Time
}

// undisturbed reports that the files of a snapshot are as its own work left them.
func undisturbed(s *snapshot, steps []*step) bool {
	for i, st := range steps {
		w := s.Pending[i]
		// A rename or delete must end whole, and takes the same bytes whoever wrote them last.
		touched := s.Action == "" && (rewritten(st.found, w.Before) || rewritten(st.foundSource, w.Carried))
		if !st.accountedFor(w) || !st.landed() && (st.conflict != "" || touched) {
			return false
		}
	}
	return true
}

// gitState changes with every switch of branch, commit and reset in the workspace's repository.
func gitState(disk vfs.Backend) (string, error) {
	head, _, err := vfs.ReadLimited(disk, ".git/HEAD")
	if vfs.Missing(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if log, err := disk.Stat(".git/logs/HEAD"); err == nil {
		head = fmt.Append(head, log.Size())
	} else if !vfs.Missing(err) {
		return "", err
	}
	return vfs.Hash(head)[:16], nil
}

// catchUpWithDisk ends what was cut short, so that a review starts from the
// truth. It returns the paths that an accept turns out to have written.
func (t *transaction) catchUpWithDisk() ([]string, error) { return t.endUnfinished(false) }

// recover is catchUpWithDisk at the start. A failure leaves the journal for the next try.
func (t *transaction) recover() { _, _ = t.endUnfinished(true) }

func (t *transaction) endUnfinished(starting bool) (written []string, err error) {
	if err := t.endTrial(); err != nil {
		return nil, err
	}
	for _, id := range t.fs.index.unfinished() {
		s := t.fs.index.snapshot(id)
		if s == nil || len(s.Pending) == 0 {
			continue
		}
		steps, err := t.replan(s)
		if err != nil {
			return nil, err
		}
		if starting && firstFailure(*s, steps) != nil {
			continue // The disk cannot be read yet.
		}
		// Once the user is at the staged changes again, what is left of an accept is theirs to decide.
		if err := t.resumeOrEnd(s, steps, starting || !s.isAccept()); err != nil {
			return nil, err
		}
		if err := t.commit(); err != nil {
			return nil, err
		}
		for _, st := range steps {
			if st.done && s.isAccept() {
				written = append(written, st.name)
			}
		}
		t.fs.noteEnded(s, steps)
	}
	return written, nil
}

// resumeOrEnd finishes a snapshot only if its tab died halfway, and the disk has not moved on since.
func (t *transaction) resumeOrEnd(s *snapshot, steps []*step, mayResume bool) error {
	crashed, err := t.fs.ledger.running(t.ctx, s.ID)
	if err != nil {
		return err
	}
	sameCheckout := true
	if s.Checkout != "" {
		now, err := gitState(t.fs.config.Workspace)
		if err != nil {
			return err
		}
		sameCheckout = now == s.Checkout
	}
	begun := slices.ContainsFunc(steps, func(st *step) bool { return !st.found.same(st.Base) || !st.foundSource.same(st.carried) })
	if !crashed || !mayResume || !begun || !sameCheckout || firstFailure(*s, steps) != nil || !undisturbed(s, steps) {
		t.windUp(s, steps, sameCheckout)
		return nil
	}
	for _, st := range steps {
		st.unsure = true // It may be half done already.
	}
	return t.finish(*s, steps)
}

// noteEnded tells what became of a snapshot that was cut short.
func (f *state) noteEnded(s *snapshot, steps []*step) {
	now := f.index.snapshot(s.ID)
	if now != nil && len(now.Pending) > 0 {
		return
	}
	article, kind := s.kind()
	what, left := article+" "+kind+" was cut short, and ", 0
	for _, st := range steps {
		if !st.done {
			left++
		}
	}
	notice := Notice{"accept_finished", what + "has now been finished."}
	switch {
	case now == nil && left > 0:
		notice = Notice{"accept_rolled_back", what + "has been rolled back: it changed no file."}
	case left > 0 && s.isAccept():
		notice = Notice{"accept_stopped", what + fmt.Sprintf("will not be finished. Its unwritten changes (%d) are still staged, and the rest is in the history.", left)}
	case left > 0:
		notice = Notice{"accept_stopped", what + fmt.Sprintf("will not be finished. It left %d of its files as they were, and the rest is in the history.", left)}
	}
	f.notify(notice)
}

// noteUnfinished keeps what Notices needs of the index, so that it never waits for a writer.
func (f *state) noteUnfinished() {
	var notices []Notice
	for _, s := range f.index.snapshots {
		if len(s.Pending) > 0 {
			article, kind := s.kind()
			notices = append(notices, Notice{"accept_unfinished", fmt.Sprintf(
				"%s %s was cut short, and %d of its files could not be checked. Renew the folder's permission or free some space, then reload.",
				article, kind, len(s.Pending))})
		}
	}
	f.noticesMu.Lock()
	defer f.noticesMu.Unlock()
	f.unfinished = notices
}

// Notices says what became of the accepts and undos that were cut short.
func (w *Workspace) Notices(ctx context.Context) []Notice {
	f := w.state
	_ = f.start(ctx) // A failure shows in the next call that needs the index.
	f.noticesMu.Lock()
	defer f.noticesMu.Unlock()
	return append(slices.Clone(f.notices), f.unfinished...)
}
