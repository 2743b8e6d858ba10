package staging_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tabkeel/vfs"
	"tabkeel/vfs/staging"
	"tabkeel/vfs/vfstest"
)

func snapshots(t rapid.TB, f *staging.Workspace) []staging.Snapshot {
	t.Helper()
	list, err := f.History.List(context.Background())
	must(t, err)
	return list
}

// trial runs each action on two tabs of a workspace and on the reference.
type trial struct {
	reference
	t     *testing.T
	w     *vfstest.Workspace
	tabs  [2]*staging.Workspace
	names []string
	clock int64
}

func TestReviewAndUndoAgreeWithAReference(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		start := doc{1, 1, 1}
		w := vfstest.New(t, files{"a": start.String(), "d/b": start.String()})
		x := &trial{
			reference: reference{disk: map[string]doc{"a": start, "d/b": start}, staged: map[string]edit{}},
			t:         t, w: w, tabs: [2]*staging.Workspace{w.FS, reopen(t, w.Config)}, names: []string{"a", "d/b", "d/e/c"},
		}
		r.Repeat(map[string]func(*rapid.T){
			"write": x.stageWrite, "write again": x.stageWrite, "move": x.stageMove, "delete": x.stageDelete, "outside": x.outside,
			"accept": x.accept, "hunk": x.reviewHunk, "reject": x.reject, "undo": x.undo,
			"reopen": func(*rapid.T) { x.tabs[1] = reopen(t, w.Config) },
			"":       x.compare,
		})
	})
}

func (x *trial) tab(r *rapid.T) *staging.Workspace {
	return x.tabs[rapid.IntRange(0, 1).Draw(r, "tab")]
}

func (x *trial) view(r *rapid.T) *vfs.View { return x.tab(r).View(x.t.Context(), nil) }

func pick[T any](r *rapid.T, from []T, label string) T {
	if len(from) == 0 {
		r.Skip("no " + label)
	}
	return rapid.SampledFrom(from).Draw(r, label)
}

func revise(r *rapid.T, d doc) doc {
	if d == noFile {
		d = doc{1, 1, 1}
	}
	for range rapid.IntRange(1, 2).Draw(r, "values") {
		d[rapid.IntRange(0, 2).Draw(r, "value")] = rapid.IntRange(2, 4).Draw(r, "is")
	}
	return d
}

func (x *trial) stageWrite(r *rapid.T) {
	name := pick(r, x.names, "name")
	d := revise(r, x.seen(name))
	must(r, x.view(r).Apply(put(name, d.String())))
	x.write(name, d, "")
}

func (x *trial) stageMove(r *rapid.T) {
	from, to := pick(r, x.names, "from"), pick(r, x.names, "to")
	if x.seen(from) == noFile || x.seen(to) != noFile {
		r.Skip("cannot move")
	}
	must(r, second(x.view(r).Move(at(from), at(to))))
	x.move(from, to)
}

func (x *trial) stageDelete(r *rapid.T) {
	name := pick(r, x.names, "name")
	if x.seen(name) == noFile {
		r.Skip("no file")
	}
	must(r, second(x.view(r).Delete(at(name))))
	x.write(name, noFile, "")
}

func (x *trial) outside(r *rapid.T) {
	name := pick(r, x.names, "name")
	file := filepath.Join(x.w.Dir, name)
	if x.disk[name] != noFile && rapid.IntRange(0, 4).Draw(r, "remove") == 4 {
		must(r, os.Remove(file))
		delete(x.disk, name)
		return
	}
	x.disk[name] = revise(r, x.disk[name])
	editOutside(r, x.w, name, x.disk[name].String())
	// A listing trusts size and time, and these edits come faster than the clock ticks.
	x.clock++
	must(r, os.Chtimes(file, time.Time{}, time.Unix(x.clock, 0)))
}

func (x *trial) selection(r *rapid.T) ([]edit, []staging.Selection) {
	if rapid.Bool().Draw(r, "all") {
		return x.changes(), nil
	}
	e := pick(r, x.changes(), "change")
	return []edit{e}, []staging.Selection{{Path: e.name}}
}

func (x *trial) applyAndCompare(r *rapid.T, edits []edit, undoes map[edit]*written, got staging.Accepted, err error) {
	must(r, err)
	applied, conflicts := x.apply(edits, undoes)
	for _, names := range [][]string{applied, conflicts, got.Applied, got.Conflicts} {
		slices.Sort(names)
	}
	equal(r, got, staging.Accepted{Applied: applied, Conflicts: conflicts})
}

func (x *trial) accept(r *rapid.T) {
	edits, selection := x.selection(r)
	got, err := x.tab(r).Changes.Accept(x.t.Context(), selection)
	x.applyAndCompare(r, edits, nil, got, err)
	for _, e := range edits {
		if slices.Contains(got.Applied, e.name) {
			delete(x.staged, e.name)
			delete(x.staged, e.from)
		}
	}
}

func (x *trial) reject(r *rapid.T) {
	edits, selection := x.selection(r)
	must(r, second(x.tab(r).Changes.Reject(x.t.Context(), selection)))
	for _, e := range edits {
		delete(x.staged, e.name)
		delete(x.staged, e.from)
	}
}

func (x *trial) reviewHunk(r *rapid.T) {
	e := pick(r, slices.DeleteFunc(x.changes(), func(e edit) bool {
		return e.base == noFile || e.staged == noFile || len(e.hunks()) < 2
	}), "change of several hunks")
	n := rapid.IntRange(0, len(e.hunks())-1).Draw(r, "hunk")
	value, selection := e.hunks()[n], []staging.Selection{{Path: e.name, Hunks: []int{n}}}
	if rapid.Bool().Draw(r, "reject") {
		must(r, second(x.tab(r).Changes.Reject(x.t.Context(), selection)))
		e.staged[value] = e.base[value]
		x.write(e.name, e.staged, "")
		return
	}
	part := edit{e.name, e.from, e.base, e.base}
	part.staged[value] = e.staged[value]
	got, err := x.tab(r).Changes.Accept(x.t.Context(), selection)
	if x.applyAndCompare(r, []edit{part}, nil, got, err); len(got.Applied) > 0 {
		delete(x.staged, e.from)
		x.set(edit{e.name, "", part.staged, e.staged})
		x.rebase(e.name)
	}
}

func (x *trial) undo(r *rapid.T) {
	f := x.tab(r)
	list := snapshots(r, f)
	s := pick(r, slices.DeleteFunc(slices.Clone(list), func(s staging.Snapshot) bool { return s.Undone }), "snapshot")
	n := len(list) - 1 - slices.IndexFunc(list, func(other staging.Snapshot) bool { return other.ID == s.ID })
	var edits []edit
	undoes := map[edit]*written{}
	for _, w := range x.history[n] {
		if !w.undone {
			edits, undoes[w.reversed()] = append(edits, w.reversed()), w
		}
	}
	got, err := f.History.Undo(x.t.Context(), s.ID)
	x.applyAndCompare(r, edits, undoes, got, err)
}

func (x *trial) compare(r *rapid.T) {
	f, disk, seen := x.tab(r), files{}, files{}
	for _, name := range x.names {
		if d := x.disk[name]; d != noFile {
			disk[name] = d.String()
		}
		if d := x.seen(name); d != noFile {
			seen[name] = d.String()
		}
	}
	equal(r, onlyFiles(r, x.w.Config.Workspace), disk)
	equal(r, onlyFiles(r, f.View(x.t.Context(), nil).Store(vfs.Workspace)), seen)
	type row struct {
		Name, From string
		Conflict   bool
	}
	var got, want []row
	for _, c := range changes(r, f) {
		got = append(got, row{c.Path, c.From, c.Conflict})
	}
	for _, e := range x.changes() {
		_, clean := x.plan(e)
		want = append(want, row{e.name, e.from, !clean})
	}
	equal(r, got, want)
	list := snapshots(r, f)
	equal(r, len(list), len(x.history))
	for i, snapshot := range x.history {
		equal(r, list[len(list)-1-i].Undone, !slices.ContainsFunc(snapshot, func(w *written) bool { return !w.undone }))
	}
}
