package staging

import (
	"context"
	"errors"
	"slices"

	"tabkeel/vfs"
	"tabkeel/vfs/staging/ledger"
)

// journal takes steps to the disk so that a crash at any point leaves a record of what was under way.
type journal struct {
	t *transaction
	// scope, if set, is the tree outside which an emptied folder stays.
	scope string
}

func (j journal) writer() acceptance { return acceptance{j.t, j.t.ws.disk, j.scope} }

// carryOut records what steps will write, writes it, and records what was
// written. However that went, it is over: nothing of it is written later.
func (j journal) carryOut(steps []*step, s ledger.Snapshot, result *Accepted) error {
	s.ID, s.Time, s.Running = j.t.NextID(), j.t.Now, true
	var planned []*step
	for _, st := range steps {
		if st.waiting() {
			s.Pending, planned = append(s.Pending, st.asWrite(s.IsAccept())), append(planned, st)
		}
	}
	var err error
	if len(planned) > 0 {
		err = j.journaled(s, planned)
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

// journaled runs the steps of a snapshot's pending writes between two commits.
func (j journal) journaled(s ledger.Snapshot, steps []*step) error {
	if len(steps) > 1 || steps[0].source != "" {
		s.Checkout, _ = gitState(j.t.ws.config.Workspace) // Without it, only the files tell that the disk has moved on.
	}
	j.t.PutSnapshot(s)
	if err := j.t.Commit(); err != nil {
		return noUndo(err)
	}
	stopped := j.finish(s, steps)
	j.t.Prune()
	err := j.t.Commit()
	if err != nil {
		// The journal stays, but the caller hears of the failure, so it must not pass for a crash.
		j.t.ws.ledger.EndRun(j.t.Ctx, s.ID)
	}
	return errors.Join(stopped, err)
}

// finish runs the steps of a snapshot's pending writes, and notes what reached the disk.
func (j journal) finish(s ledger.Snapshot, steps []*step) error {
	stopped := j.writer().run(steps, s.Action != "")
	j.t.Ctx = context.WithoutCancel(j.t.Ctx)
	j.conclude(s, steps)
	// A write that failed may have landed, or be half done.
	if rest := j.t.Index.Snapshot(s.ID); rest != nil && len(rest.Pending) > 0 {
		found, err := j.t.replan(rest)
		if err != nil {
			return errors.Join(stopped, err)
		}
		j.windUp(rest, found, true)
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
func (j journal) windUp(s *ledger.Snapshot, steps []*step, tidy bool) {
	for i, st := range steps {
		if st.unsure = st.failure != nil; st.unsure {
			continue
		}
		w := s.Pending[i]
		if st.done = st.landed(); st.done {
			continue
		}
		if tidy && st.accountedFor(w) {
			err := j.writer().takeBack(st)
			st.unsure = err != nil && !errors.Is(err, vfs.ErrChanged) && !errors.Is(err, vfs.ErrNotDir)
		}
		st.halfMoved = w.From != "" && w.Carried.IsFile()
	}
	j.conclude(*s, steps)
}

// conclude records the steps that are done. Only those that the disk has yet to speak for stay pending.
func (j journal) conclude(s ledger.Snapshot, steps []*step) {
	pending, done, moved := s.Pending, map[string]ledger.Write{}, map[string]string{}
	s.Pending, s.Files, s.Running = nil, slices.Clone(s.Files), false
	for i, w := range pending {
		j.t.ws.config.Yield()
		switch st := steps[i]; {
		case st.done:
			done[w.Path] = w
			if j.t.written = append(j.t.written, w.Path); w.From != "" {
				j.t.written = append(j.t.written, w.From)
			}
			if w.Leads {
				moved[w.From] = w.Path
			}
			j.arrive(w, &s)
			j.advance(w)
			s.Record(w)
		case st.unsure:
			s.Pending = append(s.Pending, w)
		case st.halfMoved:
			j.recordHalves(&s, w, st)
		}
	}
	if len(s.Pending) == 0 {
		s.Checkout = ""
	}
	j.t.Follow(moved)
	j.t.PutSnapshot(s)
	j.t.Supersede(s, done)
	j.t.MarkUndone(s.Undoes, done)
}

// recordHalves records what is on disk of a move that could not be taken back.
func (j journal) recordHalves(s *ledger.Snapshot, w ledger.Write, st *step) {
	if st.found.Same(w.After) {
		s.Record(ledger.Write{Path: w.Path, Before: w.Before, After: w.After})
	}
	if st.foundSource.Exists() {
		return
	}
	// History may now hold the only copy of the source, and what is left to do is to create the target.
	s.Record(ledger.Write{Path: w.From, Before: w.Carried})
	if !w.Waits {
		return // Someone else removed it.
	}
	j.t.written = append(j.t.written, w.From)
	if e := j.t.Index.Entries[w.From]; w.Was != nil && e != nil {
		j.t.Set(w.From, ledger.Entry{Staged: e.Staged, From: e.From})
	}
	j.t.SplitMove(s.Undoes, w.From)
}

// arrive notes a write of s, before the staged changes move past it.
func (j journal) arrive(w ledger.Write, s *ledger.Snapshot) {
	// To save a file that was only staged is to accept it by hand.
	if staged := j.t.Index.Entries[w.Path]; s.Action == ledger.ActionSave && staged != nil && !w.Before.IsFile() {
		w.Was = staged
	}
	j.t.Arrivals = append(j.t.Arrivals, w)
}

// advance moves the staged changes past a write that has reached the disk.
func (j journal) advance(w ledger.Write) {
	x := j.t.Index
	if w.Was == nil {
		j.rebase(w.Path, w.After)
		return
	}
	if e := x.Entries[w.From]; e != nil && e.Staged.Exists() {
		j.t.Set(w.From, ledger.Entry{Staged: e.Staged, From: e.From})
	} else {
		j.t.Settle(w.From)
	}
	if e := x.Entries[w.Path]; e != nil && !e.Staged.Same(w.Took) {
		w.Took.Time = 0 // The disk may hold more than this, so its time proves nothing.
		j.t.Set(w.Path, ledger.Entry{Base: w.Took, Staged: e.Staged})
		j.rebase(w.Path, w.After)
	} else {
		j.t.Settle(w.Path)
	}
	if w.After.Exists() {
		j.t.ConfirmFolders(w.Path)
	}
}

// rebase puts the staged change of name on what the disk now holds, if the two
// merge. If not, it keeps its base, and the next accept reports the conflict.
func (j journal) rebase(name string, disk ledger.Version) {
	e := j.t.Index.Entries[name]
	if e == nil || !e.Base.IsFile() {
		return
	}
	m, err := j.t.staged.rebase(e.Base, e.Staged, diskFile{Version: disk})
	if err != nil || m.Why != "" || m.Data == nil {
		return
	}
	if staged, err := j.t.Keep(m.Data, j.t.Now); err == nil {
		disk.Time = 0
		j.t.Set(name, ledger.Entry{Base: disk, Staged: staged, From: e.From})
	}
}
