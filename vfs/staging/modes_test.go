//go:build unix

package staging_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabkeel/vfs"
	"tabkeel/vfs/staging"
	"tabkeel/vfs/vfstest"
)

func TestARefusedFolderNamesWhatWasMadeAnewAndSparesTheRest(t *testing.T) {
	w := vfstest.NewRealFolder(t, files{"d/run.sh": "echo", "d/a/lib.py": "pass", "d/b/c.txt": "c"})
	for _, name := range []string{"d/run.sh", "d/a/lib.py", "d/b"} {
		must(t, os.Chmod(filepath.Join(w.Dir, name), 0o755))
	}
	must(t, obstacles["Thumbs.db"](w.Dir+"/d/a"))
	err := w.FS.Direct.Rename(t.Context(), "d", "e")
	fails(t, err, vfs.ErrNotWhole)
	if !strings.HasSuffix(err.Error(), "had to make d/a/lib.py, d/b anew, so other accounts may have lost access") {
		t.Errorf("the message does not name just what lost its mode: %v", err)
	}
	for name, want := range map[string]fs.FileMode{"d/run.sh": 0o755, "d/a/lib.py": 0o600, "d/b": 0o700} {
		info, err := os.Stat(filepath.Join(w.Dir, name))
		must(t, err)
		equal(t, info.Mode().Perm(), want)
	}
}

func TestAnEmptyFileWithAnOrdinaryNameIsNoPipe(t *testing.T) {
	for name, refused := range map[string]bool{
		"LICENSE": false, "Makefile": false, "REQUESTED": false, "__init__.py": false, ".gitkeep": false, "py.typed": false,
		"events": true, "FIFO": true, "MyPipe": true, "App.sock": true,
	} {
		w := vfstest.NewRealFolder(t, files{"d/" + name: ""})
		if err := w.FS.Direct.Rename(t.Context(), "d", "e"); (err != nil) != refused {
			t.Errorf("a folder with an empty %s: %v", name, err)
		}
	}
}

func TestEveryMoveThatCostsTheExecutableBitIsFlagged(t *testing.T) {
	w := vfstest.NewRealFolder(t, files{
		"run.sh": "echo", "kept": "#!/bin/sh\n1", "wrapped": "#!/bin/sh\n2", "plain.txt": "p",
		"next": "#!/bin/sh\n3", "current": "#!/bin/sh\n4", "winner": "#!/bin/sh\n5", "text": "t",
	})
	view := w.FS.View(t.Context(), nil)
	must(t, second(view.Delete(at("current"))))
	must(t, second(view.Delete(at("text"))))
	for from, to := range map[string]string{
		"run.sh": "go.sh", "kept": "renamed", "wrapped": "inner", "plain.txt": "old.txt", "next": "current", "winner": "text",
	} {
		must(t, second(view.Move(at(from), at(to))))
	}
	must(t, view.Apply(put("wrapped", "#!/bin/sh\ninner"), put("plain.txt", "new")))
	var flagged []string
	for _, c := range changes(t, w.FS) {
		if len(c.Flags) > 0 && strings.Contains(c.Note, "chmod +x") {
			flagged = append(flagged, c.Path)
		}
	}
	equal(t, flagged, []string{"go.sh", "inner", "text"})
}

func TestAMovedStrayIsNotWantedInACommit(t *testing.T) {
	w := vfstest.NewRealFolder(t, files{"src/a.c": "a", "src/a.o": "o"})
	w.Git(t, "init", "-q")
	w.Git(t, "add", "src/a.c")
	view := w.FS.View(t.Context(), nil)
	must(t, view.Apply(put("src/accepted.c", "b")))
	must(t, second(w.FS.Changes.Accept(t.Context(), nil)))
	must(t, view.Apply(put("src/staged.c", "c")))
	must(t, second(view.Move(at("src"), at("lib"))))
	must(t, second(w.FS.Changes.Accept(t.Context(), nil)))
	placed, err := staging.Of(view).Placements()
	must(t, err)
	for name, wanted := range map[string]bool{"lib/a.c": true, "lib/accepted.c": true, "lib/staged.c": true, "lib/a.o": false} {
		if placed[name].Wanted != wanted {
			t.Errorf("%s: wanted is %v", name, !wanted)
		}
	}
}

func TestARestoredProgramIsFlaggedAndARestoredStrayIsNotWanted(t *testing.T) {
	w := vfstest.NewRealFolder(t, files{"d/tool": "#!/bin/sh", "d/stray.txt": "s"})
	w.Git(t, "init", "-q")
	w.Git(t, "add", "d/tool")
	must(t, w.FS.Direct.Delete(t.Context(), "d"))
	view := w.FS.View(t.Context(), nil)
	must(t, second(staging.Of(view).Restore(snapshots(t, w.FS)[0].ID, at("."))))
	staged := changes(t, w.FS)
	equal(t, []int{len(staged[0].Flags), len(staged[1].Flags)}, []int{0, 1})
	must(t, second(w.FS.Changes.Accept(t.Context(), nil)))
	placed, err := staging.Of(view).Placements()
	must(t, err)
	equal(t, []bool{placed["d/stray.txt"].Wanted, placed["d/tool"].Wanted}, []bool{false, true})
}
