package vfs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Notice tells of an accept or undo that was cut short.
type Notice struct{ Code, Message string }

// carryOut records what steps will write, writes it, and records what was written.
func (t *transaction) carryOut(steps []*step, s snapshot, result *Accepted) error {
	// Times of commits only rise, so the id is new and sorts last.
	s.ID, s.Time = strconv.FormatInt(t.now, 36), t.now
	var planned []*step
	for _, st := range steps {
		if st.conflict == "" {
			w := write{Path: st.name, Before: st.before, After: st.Staged, From: st.source, Carried: st.beforeSource, Leads: st.leads}
			if s.isAccept() {
				w.Was, w.Took = &st.was, st.took
			}
			s.Pending, planned = append(s.Pending, w), append(planned, st)
		}
	}
	var failure error
	if len(planned) > 0 {
		t.putSnapshot(s)
		if err := t.commit(); err != nil {
			return err
		}
		failure = t.finish(s, planned)
	}
	for _, st := range steps {
		if st.done {
			result.Applied = append(result.Applied, st.name)
		} else if st.conflict != "" {
			result.Conflicts = append(result.Conflicts, st.name)
		}
	}
	return failure
}

// finish carries out the steps of a snapshot's pending writes, and commits
// what reached the disk even after a failure.
func (t *transaction) finish(s snapshot, steps []*step) error {
	failure := acceptance{t, t.fs.config.Workspace}.run(steps)
	t.ctx = context.WithoutCancel(t.ctx)
	t.conclude(s, steps)
	if failure != nil {
		// The write that failed may have landed. If the disk cannot say, the journal stays.
		_, _ = t.reconcile()
	}
	t.prune()
	return errors.Join(failure, t.commit())
}

// conclude takes the steps that are done, or never will be, out of a snapshot's pending writes.
func (t *transaction) conclude(s snapshot, steps []*step) {
	pending, done, moved := s.Pending, map[string]bool{}, map[string]string{}
	s.Pending, s.Files = nil, slices.Clone(s.Files)
	for i, w := range pending {
		t.fs.config.Yield()
		switch st := steps[i]; {
		case st.done:
			done[w.Path] = true
			if t.written = append(t.written, w.Path); w.From != "" {
				t.written = append(t.written, w.From)
			}
			if w.Leads {
				moved[w.From] = w.Path
			}
			t.advance(w)
			s.record(w)
		case st.conflict == "":
			s.Pending = append(s.Pending, w)
		case w.From != "":
			// Half of a move may be on disk, and history may hold the only copy of its source.
			if st.found.same(w.After) {
				s.record(write{Path: w.Path, Before: w.Before, After: w.After})
			}
			if !st.foundSource.exists() {
				s.record(write{Path: w.From, Before: w.Carried})
			}
		}
	}
	if len(s.Pending) == len(pending) {
		return
	}
	t.follow(moved)
	t.putSnapshot(s)
	for _, other := range t.fs.index.snapshots {
		superseded := func(w write) bool { return done[w.Path] }
		if other.Time < s.Time && slices.ContainsFunc(other.Pending, superseded) {
			other := *other
			other.Pending = slices.DeleteFunc(slices.Clone(other.Pending), superseded)
			t.putSnapshot(other)
		}
	}
	t.markUndone(s.Undoes, done)
}

// replan compares a snapshot's pending writes with the disk. Nothing is merged:
// nobody is there to review, so a file that was edited meanwhile is left alone.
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

// reconcile writes nothing to the workspace. It records the pending writes that
// have reached the disk, and returns their paths. An accept or undo of which
// nothing has is called off.
func (t *transaction) reconcile() (written []string, err error) {
	for _, id := range t.fs.index.unfinished() {
		s := t.fs.index.snapshot(id)
		if s == nil {
			continue
		}
		steps, err := t.replan(s)
		if err != nil {
			return nil, err
		}
		untouched := len(s.Files) == 0
		for _, st := range steps {
			untouched = untouched && st.found.same(st.Base) && st.foundSource.same(st.carried)
		}
		if untouched {
			t.putSnapshot(snapshot{ID: id})
			continue
		}
		for _, st := range steps {
			if st.done = st.landed(); st.done && s.isAccept() {
				written = append(written, st.name)
			}
		}
		t.conclude(*s, steps)
	}
	return written, nil
}

// catchUpWithDisk commits what reconcile finds, so that a review starts from the truth.
func (t *transaction) catchUpWithDisk() ([]string, error) {
	written, err := t.reconcile()
	if err != nil {
		return nil, err
	}
	return written, t.commit()
}

// recover finishes what was cut short. A failure leaves the journal for the next start.
func (t *transaction) recover() {
	for _, id := range t.fs.index.unfinished() {
		s := t.fs.index.snapshot(id)
		if s == nil {
			continue
		}
		steps, err := t.replan(s)
		if err == nil {
			err = t.finish(*s, steps)
		}
		article, kind := s.kind()
		what, left := article+" "+kind, 0
		for _, st := range steps {
			if st.conflict != "" && !st.done {
				left++
			}
		}
		notice := Notice{"accept_finished", what + " was cut short, and has now been finished."}
		switch now := t.fs.index.snapshot(id); {
		case err != nil && (now != nil && len(now.Pending) > 0 || t.dirty()):
			return
		case now == nil && err != nil:
			notice = Notice{"accept_rolled_back", what + " was cut short, and has been rolled back: it changed no file."}
		case left > 0:
			notice.Message += fmt.Sprintf(" It left alone what had changed meanwhile (%d of its files); look at the staged changes.", left)
		}
		t.fs.noticesMu.Lock()
		t.fs.notices = append(t.fs.notices, notice)
		t.fs.noticesMu.Unlock()
	}
}

// noteUnfinished keeps what Notices needs of the index, so that it never waits for a writer.
func (f *FS) noteUnfinished() {
	var notices []Notice
	for _, s := range f.index.snapshots {
		if len(s.Pending) > 0 {
			article, kind := s.kind()
			notices = append(notices, Notice{"accept_unfinished", fmt.Sprintf(
				"%s %s was cut short with %d of its files to go. Renew the folder's permission or free some space, then reload or %[2]s again.",
				article, kind, len(s.Pending))})
		}
	}
	f.noticesMu.Lock()
	defer f.noticesMu.Unlock()
	f.unfinished = notices
}

// Notices says what became of the accepts and undos that were cut short.
func (f *FS) Notices(ctx context.Context) []Notice {
	_ = f.start(ctx) // A failure shows in the next call that needs the index.
	f.noticesMu.Lock()
	defer f.noticesMu.Unlock()
	return append(slices.Clone(f.notices), f.unfinished...)
}
