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
	view *vfs.View
	// byFolder is false for a few files, which are not worth the listing of their folders.
	byFolder bool
	folders  sync.Map
}

type listed struct {
	once    sync.Once
	entries []fs.DirEntry
	left    vfs.LeftOut
	err     error
}

// list is the view's List, done once for each folder.
func (l *listings) list(folder vfs.Path) ([]fs.DirEntry, vfs.LeftOut, error) {
	stored, _ := l.folders.LoadOrStore(folder, new(listed))
	one, _ := stored.(*listed)
	one.once.Do(func() { one.entries, one.left, one.err = l.view.List(folder) })
	return one.entries, one.left, one.err
}

func (l *listings) stat(file vfs.Path) (fs.FileInfo, error) {
	if !l.byFolder {
		return l.view.Stat(file)
	}
	entries, _, _ := l.list(vfs.Path{Store: file.Store, Name: path.Dir(file.Name)}) // Stat reports what is wrong.
	at, found := slices.BinarySearchFunc(entries, file.Base(), func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	if found {
		return entries[at].Info()
	}
	return l.view.Stat(file)
}
