package staging

import (
	"fmt"
	"slices"

	"tabkeel/vfs"
	"tabkeel/vfs/staging/ledger"
)

// accountedFor reports that the disk holds what some stage of w leaves, and nobody else's work.
func (s *step) accountedFor(w ledger.Write) bool {
	if s.source != "" && !s.foundSource.Same(w.Carried) {
		// Only a move that waits for its place takes the source off before the target is there.
		if s.foundSource.Exists() || !w.Waits && !s.found.IsFile() {
			return false
		}
	}
	switch {
	case s.found.Same(w.Before), s.found.Same(w.After):
		return true
	case s.found.IsFile():
		// A tab that dies while it creates a file leaves it empty.
		return !w.Before.IsFile() && w.After.IsFile() && (s.found.Size == 0 || s.found.Same(w.Carried))
	case s.found.Folder:
		return s.landed()
	}
	return w.Before.Folder || w.After.Folder
}

// rewritten reports a file that holds what it held, but was written since.
func rewritten(found, was ledger.Version) bool {
	return found.Same(was) && was.Time != 0 && found.Time != was.Time
}

// undisturbed reports that the files of a snapshot are as its own work left them.
func undisturbed(s *ledger.Snapshot, steps []*step) bool {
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
func (t *transaction) catchUpWithDisk() ([]string, error) { return t.journal().endUnfinished(false) }

func (j journal) endUnfinished(starting bool) (written []string, err error) {
	if folder, err := j.ws.trial.Recover(j.Ctx); err != nil {
		return nil, err
	} else if folder != "" {
		j.written = append(j.written, folder)
	}
	for _, id := range j.Index.Unfinished() {
		s := j.Index.Snapshot(id)
		if s == nil || len(s.Pending) == 0 {
			continue
		}
		steps, err := j.replan(s)
		if err != nil {
			return nil, err
		}
		if starting && firstFailure(*s, steps) != nil {
			continue // The disk cannot be read yet.
		}
		// Once the user is at the staged changes again, what is left of an accept is theirs to decide.
		if err := j.resumeOrEnd(s, steps, starting || !s.IsAccept()); err != nil {
			return nil, err
		}
		if err := j.Commit(); err != nil {
			return nil, err
		}
		for _, st := range steps {
			if st.done && s.IsAccept() {
				written = append(written, st.name)
			}
		}
		j.ws.notices.noteEnded(s, j.Index.Snapshot(s.ID), steps)
	}
	return written, nil
}

// resumeOrEnd finishes a snapshot only if its tab died halfway, and the disk has not moved on since.
func (j journal) resumeOrEnd(s *ledger.Snapshot, steps []*step, mayResume bool) error {
	crashed, err := j.ws.ledger.Running(j.Ctx, s.ID)
	if err != nil {
		return err
	}
	sameCheckout := true
	if s.Checkout != "" {
		now, err := gitState(j.ws.config.Workspace)
		if err != nil {
			return err
		}
		sameCheckout = now == s.Checkout
	}
	begun := slices.ContainsFunc(steps, func(st *step) bool { return !st.found.Same(st.Base) || !st.foundSource.Same(st.carried) })
	if !crashed || !mayResume || !begun || !sameCheckout || firstFailure(*s, steps) != nil || !undisturbed(s, steps) {
		j.windUp(s, steps, sameCheckout)
		return nil
	}
	for _, st := range steps {
		st.unsure = true // It may be half done already.
	}
	return j.finish(*s, steps)
}
