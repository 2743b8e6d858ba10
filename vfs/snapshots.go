package vfs

import (
	"cmp"
	"slices"
)

// The rule by which history is pruned.
const (
	maxSnapshots    = 100
	maxHistoryBytes = 256 << 20
	// writeBytes is what a file counts for beside its content.
	writeBytes = 4 << 10
)

// write is what an accept or undo does to one path, or to the two of a move.
type write struct {
	Path   string  `json:"path"`
	Before version `json:"before,omitzero"`
	After  version `json:"after,omitzero"`
	// From is the source of a move, and Carried what it held.
	From    string  `json:"from,omitempty"`
	Carried version `json:"carried,omitzero"`
	Undone  bool    `json:"undone,omitempty"`
	// Leads marks a move that takes the staged change of its source along.
	Leads bool `json:"leads,omitempty"`
	// Waits marks a pending write that needs something else off the disk first.
	Waits bool `json:"waits,omitempty"`
	// Was is the staged change that a pending write of an accept comes from, and
	// Took the accepted part of it, before any merge.
	Was  *entry  `json:"was,omitempty"`
	Took version `json:"took,omitzero"`
}

// snapshot is one accept or undo. While it has pending writes it is also the
// journal. It is never altered once it is in an index.
type snapshot struct {
	ID      string  `json:"id"`
	Time    int64   `json:"time"`
	Undoes  string  `json:"undoes,omitempty"`
	Action  string  `json:"action,omitempty"` // set for what the person did directly
	Files   []write `json:"files,omitempty"`
	Pending []write `json:"pending,omitempty"`
	// Checkout is the state of the repository in which the pending writes were planned.
	Checkout string `json:"checkout,omitempty"`
	// running says that a call is at work on it. The ledger keeps that in a record of its own.
	running bool
}

// kind names the snapshot, with the article that starts a sentence about it.
func (s *snapshot) kind() (article, name string) {
	switch {
	case s.Action != "":
		return "A", s.Action
	case s.Undoes != "":
		return "An", "undo"
	}
	return "An", "accept"
}

func (s *snapshot) isAccept() bool { return s.Undoes == "" && s.Action == "" }

// record adds a write that has reached the disk, unless it changed nothing.
func (s *snapshot) record(w write) {
	w.Was, w.Took, w.Waits = nil, version{}, false
	if w.From != "" && (w.Before.isFile() || !w.Carried.isFile()) {
		// A move onto a file cannot be taken back as a move.
		s.record(write{Path: w.From, Before: w.Carried})
		w.From, w.Carried = "", version{}
	}
	if !w.Before.same(w.After) {
		s.Files = append(s.Files, w)
	}
}

// addBlobs adds the blobs that the snapshot needs to hashes, and returns the bytes that this adds.
func (s *snapshot) addBlobs(hashes map[string]bool) (size int64) {
	for _, writes := range [...][]write{s.Files, s.Pending} {
		for _, w := range writes {
			size += writeBytes
			was := cmp.Or(w.Was, &entry{})
			for _, v := range [...]version{w.Before, w.After, w.Carried, w.Took, was.Base, was.Staged} {
				if !hashes[v.Hash] {
					hashes[v.Hash] = true
					size += v.Size
				}
			}
		}
	}
	return size
}

func (x *index) snapshot(id string) *snapshot {
	for _, s := range x.snapshots {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// unfinished returns the ids of the snapshots that have pending writes, oldest first.
func (x *index) unfinished() (ids []string) {
	for _, s := range x.snapshots {
		if len(s.Pending) > 0 {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

func (x *index) setSnapshots(snapshots []*snapshot) { x.snapshots, x.kept = snapshots, nil }

// needs reports whether a staged change, a snapshot or the journal names a blob.
func (x *index) needs(hash string) bool {
	if x.uses[hash] > 0 {
		return true
	}
	if x.kept == nil {
		x.kept = map[string]bool{}
		for _, s := range x.snapshots {
			s.addBlobs(x.kept)
		}
	}
	return x.kept[hash]
}

// putSnapshot adds or replaces a snapshot. One without writes is removed.
func (t *transaction) putSnapshot(s snapshot) {
	x := t.fs.index
	if t.snapshotIDs == nil {
		t.snapshotIDs, t.snapshotsBefore = map[string]bool{}, x.snapshots
	}
	t.snapshotIDs[s.ID] = true
	next := slices.Clone(x.snapshots)
	at := slices.Index(next, x.snapshot(s.ID))
	if at < 0 {
		at, next = len(next), append(next, nil)
	} else {
		next[at].addBlobs(t.hashes)
	}
	if next[at] = &s; len(s.Files)+len(s.Pending) == 0 {
		next = slices.Delete(next, at, at+1)
	}
	x.setSnapshots(next)
}

// prune drops the oldest snapshots past the limits, but never the newest or an unfinished one.
func (t *transaction) prune() {
	counted, size, all := map[string]bool{}, int64(0), t.fs.index.snapshots
	for age := range all {
		s := all[len(all)-1-age]
		size += s.addBlobs(counted)
		if age > 0 && len(s.Pending) == 0 && (age >= maxSnapshots || size > maxHistoryBytes) {
			t.putSnapshot(snapshot{ID: s.ID})
		}
	}
}

// markUndone notes that the files of a snapshot that done wrote were taken back. If it is
// an undo itself, what it took back is in force again, and so on.
func (t *transaction) markUndone(id string, done map[string]write) {
	for undone := true; t.fs.index.snapshot(id) != nil; undone = !undone {
		s := *t.fs.index.snapshot(id)
		s.Files = slices.Clone(s.Files)
		for i, w := range s.Files {
			if done[w.Path].Path != "" || done[w.From].Path != "" {
				s.Files[i].Undone = undone
			}
		}
		t.putSnapshot(s)
		id = s.Undoes
	}
}

// splitMove notes that an undo took a snapshot's move to name off the disk, and has yet to bring its source back.
func (t *transaction) splitMove(id, name string) {
	s := t.fs.index.snapshot(id)
	if s == nil {
		return
	}
	if i := slices.IndexFunc(s.Files, func(w write) bool { return w.Path == name && w.From != "" }); i >= 0 {
		split, w := *s, s.Files[i]
		split.Files = slices.Replace(slices.Clone(s.Files), i, i+1,
			write{Path: w.From, Before: w.Carried}, write{Path: w.Path, After: w.After, Undone: true})
		t.putSnapshot(split)
	}
}
