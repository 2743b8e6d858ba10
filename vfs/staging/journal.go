package staging

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"tabkeel/vfs"
)

// carryOut records what steps will write, writes it, and records what was
// written. However that went, it is over: nothing of it is written later.
func (t *transaction) carryOut(steps []*step, s snapshot, result *Accepted) error {
	s.ID, s.Time, s.running = t.nextID(), t.now, true
	var planned []*step
	for _, st := range steps {
		if st.waiting() {
			s.Pending, planned = append(s.Pending, st.asWrite(s.isAccept())), append(planned, st)
		}
	}
	var err error
	if len(planned) > 0 {
		err = t.journaled(s, planned)
	}
	for _, st := range steps {
		switch {
		case st.done:
			result.Applied = append(result.Applied, st.name)
		case st.failure != nil:
			result.Failed = append(result.Failed, Unwritten{st.name, st.reason()})
		case st.conflict != "":
			result.Conflicts = append(result.Conflicts, st.name)
		}
	}
	if err == nil && (s.Action != "" || len(result.Applied)+len(result.Conflicts) == 0) {
		return firstFailure(s, steps)
	}
	return err
}

// nextID names the snapshot of the next commit. Times of commits only rise, so it is new and sorts last.
func (t *transaction) nextID() string { return strconv.FormatInt(t.now, 36) }

func firstFailure(s snapshot, steps []*step) error {
	for _, st := range steps {
		if st.failure != nil && !st.done {
			_, kind := s.kind()
			return vfs.PathError(kind, st.name, st.failure)
		}
	}
	return nil
}

func (s *step) asWrite(accept bool) write {
	w := write{
		Path: s.name, Before: s.before, After: s.Staged,
		From: s.source, Carried: s.beforeSource, Leads: s.leads, Waits: len(s.blockers) > 0,
	}
	if accept {
		w.Was, w.Took = &s.was, s.took
	}
	return w
}

// journaled runs the steps of a snapshot's pending writes between two commits.
func (t *transaction) journaled(s snapshot, steps []*step) error {
	if len(steps) > 1 || steps[0].source != "" {
		s.Checkout, _ = gitState(t.fs.config.Workspace) // Without it, only the files tell that the disk has moved on.
	}
	t.putSnapshot(s)
	if err := t.commit(); err != nil {
		return noUndo(err)
	}
	stopped := t.finish(s, steps)
	t.prune()
	err := t.commit()
	if err != nil {
		// The journal stays, but the caller hears of the failure, so it must not pass for a crash.
		t.fs.ledger.endRun(t.ctx, s.ID)
	}
	return errors.Join(stopped, err)
}

// finish runs the steps of a snapshot's pending writes, and notes what reached the disk.
func (t *transaction) finish(s snapshot, steps []*step) error {
	stopped := acceptance{t, t.fs.config.Workspace}.run(steps, s.Action != "")
	t.ctx = context.WithoutCancel(t.ctx)
	t.conclude(s, steps)
	// A write that failed may have landed, or be half done.
	if rest := t.fs.index.snapshot(s.ID); rest != nil && len(rest.Pending) > 0 {
		found, err := t.replan(rest)
		if err != nil {
			return errors.Join(stopped, err)
		}
		t.windUp(rest, found, true)
		landed := map[string]bool{}
		for _, st := range found {
			landed[st.name] = st.done
		}
		for _, st := range steps {
			st.done = st.done || landed[st.name]
		}
	}
	return stopped
}

// windUp ends a snapshot without writing any more of it. steps come from replan.
// With tidy, what is half done is taken back.
func (t *transaction) windUp(s *snapshot, steps []*step, tidy bool) {
	for i, st := range steps {
		if st.unsure = st.failure != nil; st.unsure {
			continue
		}
		w := s.Pending[i]
		if st.done = st.landed(); st.done {
			continue
		}
		if tidy && st.accountedFor(w) {
			err := acceptance{t, t.fs.config.Workspace}.takeBack(st)
			st.unsure = err != nil && !errors.Is(err, vfs.ErrChanged) && !errors.Is(err, vfs.ErrNotDir)
		}
		st.halfMoved = w.From != "" && w.Carried.isFile()
	}
	t.conclude(*s, steps)
}

// conclude records the steps that are done. Only those that the disk has yet to speak for stay pending.
func (t *transaction) conclude(s snapshot, steps []*step) {
	pending, done, moved := s.Pending, map[string]write{}, map[string]string{}
	s.Pending, s.Files, s.running = nil, slices.Clone(s.Files), false
	for i, w := range pending {
		t.fs.config.Yield()
		switch st := steps[i]; {
		case st.done:
			done[w.Path] = w
			if t.written = append(t.written, w.Path); w.From != "" {
				t.written = append(t.written, w.From)
			}
			if w.Leads {
				moved[w.From] = w.Path
			}
			t.arrive(w, &s)
			t.advance(w)
			s.record(w)
		case st.unsure:
			s.Pending = append(s.Pending, w)
		case st.halfMoved:
			t.recordHalves(&s, w, st)
		}
	}
	if len(s.Pending) == 0 {
		s.Checkout = ""
	}
	t.follow(moved)
	t.putSnapshot(s)
	t.supersede(s, done)
	t.markUndone(s.Undoes, done)
}

// supersede ends the pending writes of earlier snapshots to the files that s has written.
func (t *transaction) supersede(s snapshot, done map[string]write) {
	for _, other := range t.fs.index.snapshots {
		if other.Time >= s.Time || len(other.Pending) == 0 {
			continue
		}
		rest := *other
		rest.Pending, rest.Files = nil, slices.Clone(other.Files)
		for _, w := range other.Pending {
			if later, written := done[w.Path]; !written {
				rest.Pending = append(rest.Pending, w)
			} else if later.Before.same(w.After) {
				rest.record(w) // It had landed.
			}
		}
		t.putSnapshot(rest)
	}
}

// recordHalves records what is on disk of a move that could not be taken back.
func (t *transaction) recordHalves(s *snapshot, w write, st *step) {
	if st.found.same(w.After) {
		s.record(write{Path: w.Path, Before: w.Before, After: w.After})
	}
	if st.foundSource.exists() {
		return
	}
	// History may now hold the only copy of the source, and what is left to do is to create the target.
	s.record(write{Path: w.From, Before: w.Carried})
	if !w.Waits {
		return // Someone else removed it.
	}
	t.written = append(t.written, w.From)
	if e := t.fs.index.entries[w.From]; w.Was != nil && e != nil {
		t.set(w.From, entry{Staged: e.Staged, From: e.From})
	}
	t.splitMove(s.Undoes, w.From)
}
