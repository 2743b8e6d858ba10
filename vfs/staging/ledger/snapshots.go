package ledger

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The actions of snapshots that are neither an accept nor an undo.
const (
	ActionRename = "rename"
	ActionDelete = "delete"
	ActionSave   = "save"
	// ActionDiscard marks the snapshot of what one call took away that was not on
	// disk: staged work, an upload or a scratch file. Each of its writes has a path
	// of any store, and in Was what that held. Nothing in it ever touches the disk.
	ActionDiscard = "discard"
)

// Write is what an accept or undo does to one path, or to the two of a move.
type Write struct {
	Path   string  `json:"path"`
	Before Version `json:"before,omitzero"`
	After  Version `json:"after,omitzero"`
	// From is the source of a move, and Carried what it held.
	From    string  `json:"from,omitempty"`
	Carried Version `json:"carried,omitzero"`
	Undone  bool    `json:"undone,omitempty"`
	// Leads marks a move that takes the staged change of its source along.
	Leads bool `json:"leads,omitempty"`
	// Waits marks a pending write that needs something else off the disk first.
	Waits bool `json:"waits,omitempty"`
	// Was is the staged change that a pending write of an accept comes from, and
	// Took the accepted part of it, before any merge.
	Was  *Entry  `json:"was,omitempty"`
	Took Version `json:"took,omitzero"`
}

// Snapshot is one accept or undo. While it has pending writes it is also the
// journal. It is never altered once it is in an index.
type Snapshot struct {
	ID      string  `json:"id"`
	Time    int64   `json:"time"`
	Undoes  string  `json:"undoes,omitempty"`
	Action  string  `json:"action,omitempty"` // set for what the person did directly
	Files   []Write `json:"files,omitempty"`
	Pending []Write `json:"pending,omitempty"`
	// Checkout is the state of the repository in which the pending writes were planned.
	Checkout string `json:"checkout,omitempty"`
	// Running says that a call is at work on it. The ledger keeps that in a record of its own.
	Running bool
}

// Kind names the snapshot, with the article that starts a sentence about it.
func (s *Snapshot) Kind() (article, name string) {
	switch {
	case s.Action != "":
		return "A", s.Action
	case s.Undoes != "":
		return "An", "undo"
	}
	return "An", "accept"
}

func (s *Snapshot) IsAccept() bool { return s.Undoes == "" && s.Action == "" }

// Record adds a write that has reached the disk, unless it changed nothing.
func (s *Snapshot) Record(w Write) {
	w.Was, w.Took, w.Waits = nil, Version{}, false
	if w.From != "" && (w.Before.IsFile() || !w.Carried.IsFile()) {
		// A move onto a file cannot be taken back as a move.
		s.Record(Write{Path: w.From, Before: w.Carried})
		w.From, w.Carried = "", Version{}
	}
	if !w.Before.Same(w.After) {
		s.Files = append(s.Files, w)
	}
}

// eachBlob calls fn with every version that the snapshot names.
func (s *Snapshot) eachBlob(fn func(Version)) {
	for _, writes := range [...][]Write{s.Files, s.Pending} {
		for _, w := range writes {
			was := cmp.Or(w.Was, &Entry{})
			for _, v := range [...]Version{w.Before, w.After, w.Carried, w.Took, was.Base, was.Staged} {
				if v.IsFile() {
					fn(v)
				}
			}
		}
	}
}

// addBlobs adds the blobs that the snapshot needs to hashes, and returns the bytes that this adds.
func (s *Snapshot) addBlobs(hashes map[string]bool) int64 {
	size := int64(len(s.Files)+len(s.Pending)) * writeBytes
	s.eachBlob(func(v Version) {
		if !hashes[v.Hash] {
			hashes[v.Hash] = true
			size += v.Size
		}
	})
	return size
}

// locate returns where a snapshot is or belongs. Ids are times of equal length, so they sort as the history does.
func (x *Index) locate(id string) (at int, found bool) {
	return slices.BinarySearchFunc(x.Snapshots, id, func(s *Snapshot, id string) int { return strings.Compare(s.ID, id) })
}

func (x *Index) Snapshot(id string) *Snapshot {
	if at, found := x.locate(id); found {
		return x.Snapshots[at]
	}
	return nil
}

// Unfinished returns the ids of the snapshots that have pending writes, oldest first.
func (x *Index) Unfinished() (ids []string) {
	for _, s := range x.Snapshots {
		if len(s.Pending) > 0 {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

func (x *Index) setSnapshots(snapshots []*Snapshot) { x.Snapshots, x.kept = snapshots, nil }

// Needs reports whether a staged change, a snapshot or the journal names a blob.
func (x *Index) Needs(hash string) bool {
	if x.uses[hash] > 0 {
		return true
	}
	if x.kept == nil {
		x.kept = map[string]int{}
		for _, s := range x.Snapshots {
			x.countKept(s, 1)
		}
	}
	return x.kept[hash] > 0
}

func (x *Index) countKept(s *Snapshot, sign int) {
	if x.kept != nil {
		s.eachBlob(func(v Version) { add(x.kept, v.Hash, sign) })
	}
}

// setSnapshot adds or replaces a snapshot. One without writes is removed.
func (x *Index) setSnapshot(s Snapshot) {
	at, found := x.locate(s.ID)
	x.Snapshots = slices.Clone(x.Snapshots)
	if found {
		x.countKept(x.Snapshots[at], -1)
		x.Snapshots = slices.Delete(x.Snapshots, at, at+1)
	}
	if len(s.Files)+len(s.Pending) > 0 {
		x.countKept(&s, 1)
		x.Snapshots = slices.Insert(x.Snapshots, at, &s)
	}
}

// PutSnapshot is setSnapshot, to be committed.
func (t *Tx) PutSnapshot(s Snapshot) {
	x := t.Index
	if t.snapshotIDs == nil {
		t.snapshotIDs, t.snapshotsBefore = map[string]bool{}, x.Snapshots
	}
	t.snapshotIDs[s.ID] = true
	if old := x.Snapshot(s.ID); old != nil {
		old.addBlobs(t.hashes)
	}
	x.setSnapshot(s)
}

// MarkUndone notes that the files of a snapshot that done wrote were taken back. If it is
// an undo itself, what it took back is in force again, and so on.
func (t *Tx) MarkUndone(id string, done map[string]Write) {
	for undone := true; t.Index.Snapshot(id) != nil; undone = !undone {
		s := *t.Index.Snapshot(id)
		s.Files = slices.Clone(s.Files)
		for i, w := range s.Files {
			if done[w.Path].Path != "" || done[w.From].Path != "" {
				s.Files[i].Undone = undone
			}
		}
		t.PutSnapshot(s)
		id = s.Undoes
	}
}

// SplitMove notes that an undo took a snapshot's move to name off the disk, and has yet to bring its source back.
func (t *Tx) SplitMove(id, name string) {
	s := t.Index.Snapshot(id)
	if s == nil {
		return
	}
	if i := slices.IndexFunc(s.Files, func(w Write) bool { return w.Path == name && w.From != "" }); i >= 0 {
		split, w := *s, s.Files[i]
		split.Files = slices.Replace(slices.Clone(s.Files), i, i+1,
			Write{Path: w.From, Before: w.Carried}, Write{Path: w.Path, After: w.After, Undone: true})
		t.PutSnapshot(split)
	}
}

// NextID names the snapshot of the next commit. Times of commits only rise, so it is new and sorts last.
func (t *Tx) NextID() string { return strconv.FormatInt(t.Now, 36) }

// Supersede ends the pending writes of earlier snapshots to the files that s has written.
func (t *Tx) Supersede(s Snapshot, done map[string]Write) {
	for _, other := range t.Index.Snapshots {
		if other.Time >= s.Time || len(other.Pending) == 0 {
			continue
		}
		rest := *other
		rest.Pending, rest.Files = nil, slices.Clone(other.Files)
		for _, w := range other.Pending {
			if later, written := done[w.Path]; !written {
				rest.Pending = append(rest.Pending, w)
			} else if later.Before.Same(w.After) {
				rest.Record(w) // It had landed.
			}
		}
		t.PutSnapshot(rest)
	}
}
