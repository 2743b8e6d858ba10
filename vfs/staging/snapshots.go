package staging

import (
	"cmp"
	"slices"
	"strings"

	"tabkeel/vfs"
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

// eachBlob calls fn with every version that the snapshot names.
func (s *snapshot) eachBlob(fn func(version)) {
	for _, writes := range [...][]write{s.Files, s.Pending} {
		for _, w := range writes {
			was := cmp.Or(w.Was, &entry{})
			for _, v := range [...]version{w.Before, w.After, w.Carried, w.Took, was.Base, was.Staged} {
				if v.isFile() {
					fn(v)
				}
			}
		}
	}
}

// addBlobs adds the blobs that the snapshot needs to hashes, and returns the bytes that this adds.
func (s *snapshot) addBlobs(hashes map[string]bool) int64 {
	size := int64(len(s.Files)+len(s.Pending)) * writeBytes
	s.eachBlob(func(v version) {
		if !hashes[v.Hash] {
			hashes[v.Hash] = true
			size += v.Size
		}
	})
	return size
}

// locate returns where a snapshot is or belongs. Ids are times of equal length, so they sort as the history does.
func (x *index) locate(id string) (at int, found bool) {
	return slices.BinarySearchFunc(x.snapshots, id, func(s *snapshot, id string) int { return strings.Compare(s.ID, id) })
}

func (x *index) snapshot(id string) *snapshot {
	if at, found := x.locate(id); found {
		return x.snapshots[at]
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
		x.kept = map[string]int{}
		for _, s := range x.snapshots {
			x.countKept(s, 1)
		}
	}
	return x.kept[hash] > 0
}

func (x *index) countKept(s *snapshot, sign int) {
	if x.kept != nil {
		s.eachBlob(func(v version) { add(x.kept, v.Hash, sign) })
	}
}

// setSnapshot adds or replaces a snapshot. One without writes is removed.
func (x *index) setSnapshot(s snapshot) {
	at, found := x.locate(s.ID)
	x.snapshots = slices.Clone(x.snapshots)
	if found {
		x.countKept(x.snapshots[at], -1)
		x.snapshots = slices.Delete(x.snapshots, at, at+1)
	}
	if len(s.Files)+len(s.Pending) > 0 {
		x.countKept(&s, 1)
		x.snapshots = slices.Insert(x.snapshots, at, &s)
	}
}

// putSnapshot is setSnapshot, to be committed.
func (t *transaction) putSnapshot(s snapshot) {
	x := t.fs.index
	if t.snapshotIDs == nil {
		t.snapshotIDs, t.snapshotsBefore = map[string]bool{}, x.snapshots
	}
	t.snapshotIDs[s.ID] = true
	if old := x.snapshot(s.ID); old != nil {
		old.addBlobs(t.hashes)
	}
	x.setSnapshot(s)
}

// holds reports that history can count on the blob of v. A record that names it is no proof: a browser can lose files.
func (t *transaction) holds(v version) bool {
	if v.Size == 0 {
		return true
	}
	if !t.hashes[v.Hash] && !t.fs.index.needs(v.Hash) {
		return false
	}
	info, err := t.fs.blobs.backend.Stat(v.Hash)
	return err == nil && info.Size() == v.Size
}

// storeCopy stores the bytes of v for history.
func (t *transaction) storeCopy(v version, data []byte) error {
	if err := t.fs.blobs.backend.WriteFile(v.Hash, data, vfs.FilePerm); err != nil {
		t.fs.blobs.collect(t.fs.index, v.Hash)
		return noUndo(err)
	}
	t.hashes[v.Hash] = true
	return nil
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
