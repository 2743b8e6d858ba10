package commit

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"tabkeel/tools"
	"tabkeel/vfs/gitindex"
)

// index is git's index while a commit changes it.
type index map[string]gitindex.Entry

// readIndex takes nil for a repository that has no index yet.
func (w *writer) readIndex(data []byte) (index, error) {
	entries := index{}
	if data == nil {
		return entries, nil
	}
	parsed, err := w.ParseIndex(data)
	if err != nil {
		return nil, err
	}
	for _, entry := range parsed.Entries {
		if entry.Stage() != 0 {
			return nil, tools.Fail(tools.Conflict, "Git's index has unresolved conflicts.", "Ask the user to resolve them with git.")
		}
		entries[entry.Name] = entry
	}
	return entries, nil
}

func (x index) get(name string) version {
	entry, ok := x[name]
	if !ok {
		return version{}
	}
	return version{filemode.FileMode(entry.Mode()), plumbing.Hash(entry.Hash())}
}

// dropDisplaced removes files that an added path turns into a folder, and the reverse.
func (x index) dropDisplaced(added map[string]bool) {
	for name := range x {
		for folder := path.Dir(name); folder != "." && folder != "/"; folder = path.Dir(folder) {
			if added[folder] {
				delete(x, name)
			} else if added[name] {
				delete(x, folder)
			}
		}
	}
}

// doubt clears the time of entries from since on. Git compares the content of
// a file that is as new as the index; a newer index would hide an edit made in that moment.
func (x index) doubt(since time.Time) {
	for name, entry := range x {
		if entry.Modified().Unix() >= since.Unix() {
			x[name] = entry.Untimed()
		}
	}
}

func (x index) encode() []byte {
	return gitindex.Encode(slices.SortedFunc(maps.Values(x), func(a, b gitindex.Entry) int { return strings.Compare(a.Name, b.Name) }))
}
