package task

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"tabkeel/vfs"
)

// manyHeld is how many files of packages make it worth the wait for the folder's observer.
const manyHeld = 128

// inPackage says that a remembered listing may answer. The project's own files are always looked at,
// since a change that is never reported would give the verdict of the code as it was.
func inPackage(name string) bool { return strings.Contains(name, "node_modules/") }

// worthRemembering reports a request that mostly asks whether packages have changed.
func worthRemembering(wants []Want) bool {
	held := 0
	for _, want := range wants {
		if want.Have != "" && inPackage(want.Path) {
			held++
		}
	}
	return held >= manyHeld
}

// listings describes files by their folders' entries, which a view that lists from memory has at hand.
type listings struct {
	view    *vfs.View
	folders sync.Map
}

func (l *listings) stat(file vfs.Path) (fs.FileInfo, error) {
	folder := vfs.Path{Store: file.Store, Name: path.Dir(file.Name)}
	stored, _ := l.folders.LoadOrStore(folder, sync.OnceValue(func() []fs.DirEntry {
		entries, _, _ := l.view.List(folder) // Stat reports what is wrong.
		return entries
	}))
	list, _ := stored.(func() []fs.DirEntry)
	at, found := slices.BinarySearchFunc(list(), file.Base(), func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	if found {
		return list()[at].Info()
	}
	return l.view.Stat(file)
}
