package staging_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"tabkeel/vfs"
	"tabkeel/vfs/staging"
)

func (w reviewed) saveByHand(name, data string) {
	w.t.Helper()
	must(w.t, w.FS.Direct.Save(w.t.Context(), name, func([]byte) ([]byte, error) { return []byte(data), nil }))
}

func (w reviewed) staged() string {
	w.t.Helper()
	var lines []string
	for _, c := range changes(w.t, w.FS) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(c.Kind, " ", c.From, " ", c.Path, " ", c.Conflict)), " "))
	}
	return strings.Join(lines, ", ")
}

func (w reviewed) side(name string, side staging.Side) string {
	w.t.Helper()
	data, err := w.FS.Direct.ReadSide(w.t.Context(), name, side, vfs.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return "absent"
	}
	must(w.t, err)
	return string(data)
}

func TestASaveAndAStagedChangeBothSurvive(t *testing.T) {
	for name, as := range savedAs() {
		t.Run(name, func(t *testing.T) {
			w := underReview(t, files{"f": as(numbered())}, put("f", as(numbered(15))))
			w.saveByHand("f", as(numbered(3)))
			w.holds(files{"f": as(numbered(3))})
			w.shows(files{"f": as(numbered(3, 15))})
			equal(t, w.accept(), "")
			w.holds(files{"f": as(numbered(3, 15))})
		})
	}
	w := underReview(t, files{"f": "1\n"}, put("f", "2\n"))
	w.saveByHand("f", "3\n")
	equal(t, w.accept(), "f")
	equal(t, w.side("f", staging.AsBase)+w.side("f", staging.AsStaged)+w.side("f", staging.OnDisk), "1\n2\n3\n")
}

func TestASaveYieldsToAnEditMadeWhileItWasComposed(t *testing.T) {
	w := underReview(t, files{"f": "1"})
	fails(t, w.FS.Direct.Save(t.Context(), "f", func([]byte) ([]byte, error) {
		if unlock, err := w.Config.Locks.TryLock(t.Context(), "vfs/test/"); err == nil {
			unlock()
			t.Error("the save does not hold the workspace's lock")
		}
		w.save("f", "outside")
		return []byte("mine"), nil
	}), vfs.ErrChanged)
	w.holds(files{"f": "outside"})
}

func TestTheSidesOfCreatedDeletedAndMovedFiles(t *testing.T) {
	w := underReview(t, files{"gone": "g", "old": "o", "same": "s"}, put("new", "n"), vfs.Edit{Path: at("gone"), Delete: true})
	must(t, second(w.view().Move(at("old"), at("moved"))))
	for name, want := range map[string]string{"new": "absent absent n", "gone": "g g absent", "moved": "absent o o", "same": "s s s"} {
		equal(t, w.side(name, staging.OnDisk)+" "+w.side(name, staging.AsBase)+" "+w.side(name, staging.AsStaged), want)
	}
	fails(t, second(w.FS.Direct.ReadSide(t.Context(), "new", staging.AsStaged, 0)), vfs.ErrTooLarge)
}

func TestRenamingAFolderTakesItsStagedChangesAlong(t *testing.T) {
	start := files{"p/d/edited": "1", "p/d/gone": "2", "p/d/leaves": "3", "p/d/sub/plain": "4", "p/d/empty/": "", "comes": "5"}
	w := underReview(t, start, put("p/d/edited", "one"), put("p/d/new", "new"), vfs.Edit{Path: at("p/d/gone"), Delete: true})
	must(t, errors.Join(second(w.view().Move(at("p/d/leaves"), at("left"))), second(w.view().Move(at("comes"), at("p/d/came")))))
	must(t, w.FS.Direct.Rename(t.Context(), "p/d", "q/e"))
	w.holds(files{"p/": "", "q/e/edited": "1", "q/e/gone": "2", "q/e/leaves": "3", "q/e/sub/plain": "4", "q/e/empty/": "", "comes": "5"})
	w.FS = reopen(t, w.Config)
	equal(t, w.staged(), "move q/e/leaves left false, move comes q/e/came false, modify q/e/edited false, delete q/e/gone false, create q/e/new false")
	equal(t, w.history()[0].Action, "rename")

	equal(t, w.undo(0), "")
	w.holds(start)
	equal(t, w.accept(), "")
	w.holds(files{"p/d/edited": "one", "left": "3", "p/d/sub/plain": "4", "p/d/empty/": "", "q/e/came": "5", "q/e/new": "new"})
}

func TestDeletingKeepsStagedChangesAndTheFolderAbove(t *testing.T) {
	start := files{"p/d/edited": "1", "p/d/plain": "2", "p/d/empty/": ""}
	w := underReview(t, start, put("p/d/edited", "one"), put("p/d/new", "new"))
	fails(t, w.FS.Direct.Delete(t.Context(), "p/d/new"), staging.ErrOnlyStaged)
	must(t, w.FS.Direct.Delete(t.Context(), "p/d"))
	w.holds(files{"p/": ""})
	equal(t, w.staged(), "modify p/d/edited true, create p/d/new false")
	equal(t, w.undo(0), "")
	w.holds(start)
	equal(t, w.staged(), "modify p/d/edited false, create p/d/new false")
}

func TestTheHandReplacesNothing(t *testing.T) {
	start := files{"a": "1", "A": "2", "d/x": "3", "gone": "4"}
	w, ctx := underReview(t, start, put("new", "n"), vfs.Edit{Path: at("gone"), Delete: true}), t.Context()
	for _, taken := range []string{"A", "d", "gone", "new"} {
		fails(t, w.FS.Direct.Rename(ctx, "a", taken), fs.ErrExist)
		fails(t, w.FS.Direct.Create(ctx, taken, nil), fs.ErrExist)
	}
	fails(t, w.FS.Direct.Mkdir(ctx, "new"), fs.ErrExist)
	fails(t, w.FS.Direct.Create(ctx, "a/x", nil), vfs.ErrNotDir)
	fails(t, w.FS.Direct.Rename(ctx, "d", "d/inner"), vfs.ErrBadPath)
	fails(t, w.FS.Direct.Rename(ctx, "absent", "b"), fs.ErrNotExist)
	fails(t, w.FS.Direct.Delete(ctx, "."), vfs.ErrBadPath)
	must(t, w.FS.Direct.Rename(ctx, "new", "newer"))
	w.holds(start)
	equal(t, w.staged(), "delete gone false, create newer false")
}

func TestRenamingOnlyTheCaseByHand(t *testing.T) {
	for _, ignoresCase := range []bool{false, true} {
		start := files{"readme.md": "1", "src/a": "2", "src/sub/b": "3", "src/empty/": ""}
		w := underReview(t, start, put("src/a", "two"), put("readme.md", "one"))
		if ignoresCase {
			w.Config.Workspace = caseless{w.Config.Workspace}
			w.FS = reopen(t, w.Config)
		}
		must(t, errors.Join(w.FS.Direct.Rename(t.Context(), "readme.md", "README.md"), w.FS.Direct.Rename(t.Context(), "src", "Src")))
		w.holds(files{"README.md": "1", "Src/a": "2", "Src/sub/b": "3", "Src/empty/": ""})
		w.shows(files{"README.md": "one", "Src/a": "two", "Src/sub/b": "3", "Src/empty/": ""})
		equal(t, w.undo(0)+w.undo(2), "")
		w.holds(start)
		equal(t, w.staged(), "modify readme.md false, modify src/a false")
	}
}

// countedDisk counts calls, and the entries that listings return.
type countedDisk struct {
	vfs.Backend
	cost *int
}

func (d countedDisk) Stat(name string) (fs.FileInfo, error) { *d.cost++; return d.Backend.Stat(name) }

func (d countedDisk) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := d.Backend.ReadDir(name)
	*d.cost += len(entries)
	return entries, err
}

func TestCreatingAFileCostsTheSameInAFullFolder(t *testing.T) {
	w, cost, first := underReview(t, nil), 0, 0
	w.Config.Workspace = countedDisk{w.Config.Workspace, &cost}
	f := reopen(t, w.Config)
	for i := range 100 {
		cost = 0
		must(t, f.Direct.Create(t.Context(), fmt.Sprint("d/é", i), []byte("x")))
		if i == 0 {
			first = cost
		}
		equal(t, cost, first)
	}
}
