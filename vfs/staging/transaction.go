package staging

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"tabkeel/vfs"
)

// writer changes one store within a transaction. Its user has checked that a write is not onto a folder.
type writer interface {
	vfs.Writer
	// holds reports whether the file at name is data, or for nil, whether there is none.
	holds(name string, data []byte) (bool, error)
	// write makes the folders above name. origin is where on disk a moved file came from.
	write(name string, data []byte, origin string) error
}

// transaction changes the stores in place, under the lock, and knows the way back.
type transaction struct {
	ctx    context.Context
	fs     *state
	staged stagedWriter
	now    int64
	before map[string]*entry // what each touched path had; nil for no entry
	hashes map[string]bool   // blobs that may be unused at the end
	undo   []func()          // for the stores that are not staged
	// snapshotIDs are those that were touched, and snapshotsBefore the history before that.
	snapshotIDs     map[string]bool
	snapshotsBefore []*snapshot
	changed         bool // something was committed
	unsure          bool // a commit failed, and may have landed all the same
	// author joins those of each change that is set.
	author authors
	// written are the paths that changed on disk.
	written []string
	// arrivals are the journal's writes that have reached the disk since the last commit.
	arrivals []write
	// scope, if set, is the tree outside which an emptied folder stays.
	scope string
}

func (f *state) begin(ctx context.Context) *transaction {
	t := &transaction{
		ctx: ctx, fs: f, now: max(time.Now().UnixMilli(), f.index.head.Time+1),
		before: map[string]*entry{}, hashes: map[string]bool{},
	}
	t.staged = stagedWriter{f.overlay(), t, map[string]bool{}, map[string]entry{}}
	t.staged.spellings = map[string]map[string]bool{}
	return t
}

func (t *transaction) store(s vfs.Store) writer {
	switch s {
	case vfs.Agent:
		return directWriter{t.fs.config.Agent, t}
	case vfs.Assets:
		return directWriter{t.fs.config.Assets, t}
	default:
		return t.staged
	}
}

// set replaces an entry. One that is back at its base is dropped.
func (t *transaction) set(name string, e entry) {
	old := t.fs.index.entries[name]
	if _, seen := t.before[name]; !seen {
		t.before[name] = old
	}
	if old != nil {
		t.hashes[old.Base.Hash], t.hashes[old.Staged.Hash] = true, true
		e.By = cmp.Or(e.By, old.By)
	}
	e.By = e.By.with(t.author)
	if e.Base.same(e.Staged) {
		t.fs.index.set(name, nil)
	} else {
		t.fs.index.set(name, &e)
	}
}

// drop forgets the staged change of name.
func (t *transaction) drop(name string) { t.set(name, entry{}) }

// keep stores data as a blob, before any record points to it.
func (t *transaction) keep(data []byte, modified int64) (version, error) {
	v := version{Hash: vfs.Hash(data), Size: int64(len(data)), Time: modified}
	if v.Size == 0 || t.hashes[v.Hash] || t.fs.index.needs(v.Hash) {
		return v, nil
	}
	if err := t.fs.blobs.backend.WriteFile(v.Hash, data, vfs.FilePerm); err != nil {
		t.fs.blobs.collect(t.fs.index, v.Hash)
		return v, err
	}
	t.hashes[v.Hash] = true
	return v, nil
}

// dirty reports changes that are not committed.
func (t *transaction) dirty() bool { return len(t.before) > 0 || t.snapshotIDs != nil }

// commit keeps what was done so far. The transaction can go on after it.
func (t *transaction) commit() error {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(t.before)), func(name string) bool {
		return t.before[name] == t.fs.index.entries[name]
	})
	if len(names) > 0 || t.snapshotIDs != nil {
		placed, err := t.placeArrivals()
		if err != nil {
			return err
		}
		if err := t.fs.ledger.save(t.ctx, t.fs.index, names, t.snapshotIDs, t.now, placed); err != nil {
			t.unsure = true
			return err
		}
		t.changed = true
		t.now++
	}
	t.forget()
	return nil
}

// rollBack returns to the last commit.
func (t *transaction) rollBack() {
	for name, e := range t.before {
		t.fs.index.set(name, e)
	}
	if t.snapshotIDs != nil {
		t.fs.index.setSnapshots(t.snapshotsBefore)
	}
	for _, undo := range slices.Backward(t.undo) {
		undo()
	}
	t.forget()
}

// forget gives up the way back.
func (t *transaction) forget() {
	clear(t.before)
	t.undo, t.snapshotIDs, t.arrivals = nil, nil, nil
}

// end rolls back what is not committed, and frees unused blobs.
func (t *transaction) end() {
	if t.rollBack(); t.unsure {
		return // The blobs stay for a sweep to judge.
	}
	delete(t.hashes, "")
	for hash := range t.hashes {
		t.fs.blobs.collect(t.fs.index, hash)
	}
}

// directWriter writes straight to a store that is not the user's own.
type directWriter struct {
	vfs.Backend
	t *transaction
}

// remember notes how to bring back the file at name, or its absence.
func (w directWriter) remember(name string) error {
	old, _, err := vfs.ReadLimited(w, name)
	switch {
	case err == nil:
		w.t.undo = append(w.t.undo, func() { _ = w.WriteFile(name, old, vfs.FilePerm) })
	case errors.Is(err, fs.ErrNotExist):
		w.t.undo = append(w.t.undo, func() { _ = w.Backend.Remove(name) })
	default:
		return err
	}
	return nil
}

func (w directWriter) holds(name string, data []byte) (bool, error) {
	now, _, err := vfs.ReadLimited(w, name)
	if vfs.Missing(err) {
		return data == nil, nil
	}
	return data != nil && bytes.Equal(now, data), err
}

func (w directWriter) write(name string, data []byte, _ string) error {
	if err := w.Mkdir(path.Dir(name)); err != nil {
		return err
	}
	if err := w.remember(name); err != nil {
		return err
	}
	return w.WriteFile(name, data, vfs.FilePerm)
}

func (w directWriter) Mkdir(name string) error {
	if _, err := w.Stat(name); name == "." || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := w.Mkdir(path.Dir(name)); err != nil {
		return err
	}
	w.t.undo = append(w.t.undo, func() { _ = w.Backend.Remove(name) })
	return w.Backend.Mkdir(name, vfs.FolderPerm)
}

func (w directWriter) Remove(name string, folder bool) error {
	if folder {
		w.t.undo = append(w.t.undo, func() { _ = w.Backend.Mkdir(name, vfs.FolderPerm) })
	} else if err := w.remember(name); err != nil {
		return err
	}
	return w.Backend.Remove(name)
}
