package walk

import (
	"io/fs"
	"slices"

	"tabkeel/vfs"
)

// Marked hands found everything directly in dir but .git, by name, and says
// whether .gitignore leaves it out.
func Marked(view *vfs.View, dir vfs.Path, found func(entry fs.DirEntry, ignored bool)) error {
	w := walker{view: view}
	f := w.descend(dir)
	c := w.read(f)
	rules := f.ignores.with(len(f.parts), c.rules)
	for _, entry := range c.entries {
		if view.Yield(); entry.Name() != ".git" {
			found(entry, f.ignored || rules.match(append(slices.Clip(f.parts), entry.Name()), entry.IsDir()))
		}
	}
	return c.err
}
