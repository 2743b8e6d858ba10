package listing

import (
	"io/fs"

	"tabkeel/vfs"
)

// Marked hands found everything directly in dir but .git, by name, and says
// whether git ignores it.
func Marked(view *vfs.View, dir vfs.Path, found func(entry fs.DirEntry, ignored bool)) error {
	w := walker{view: view}
	f, inIgnored := w.descend(dir)
	c := w.read(f)
	inside := w.enter(f, c.rules)
	for _, entry := range c.entries {
		if view.Yield(); entry.Name() != ".git" {
			at := inside.child(entry.Name())
			found(entry, (inIgnored || at.matches(entry.IsDir())) && !at.tracked())
		}
	}
	return c.err
}
