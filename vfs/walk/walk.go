// Package walk lists the files of a folder as git sees them: without what
// .gitignore files leave out.
package walk

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"tabkeel/vfs"
	"tabkeel/vfs/text"
)

const (
	// MaxEntries is the most files and folders that one walk looks at.
	MaxEntries    = 200_000
	maxIgnoreSize = 1 << 20
	ignoreFile    = ".gitignore"
)

// Options narrow or widen a walk.
type Options struct {
	// Glob keeps the files whose path below the root matches it, or with a leading
	// "!" those that do not. Without a slash it matches a name at any depth.
	Glob string
	// Anchored makes a Glob without a slash match only directly in the root.
	Anchored bool
	// Ignored includes what .gitignore leaves out.
	Ignored bool
}

// Entry is a file or folder that a walk found.
type Entry struct {
	fs.DirEntry
	Path vfs.Path
}

// Listing is what a walk found.
type Listing struct {
	// Entries is sorted by path.
	Entries []Entry
	// Ignored counts what .gitignore left out. A folder counts once.
	Ignored int
	// Unreadable names the folders that could not be listed.
	Unreadable []vfs.Path
	// Unusable names the files and folders that are there, but that no tool can open.
	Unusable []vfs.Path
}

// Files lists the files under root, or root itself if it is a file. What the
// caller names, by root or by the plain start of the glob, is walked even if it
// is ignored.
func Files(view *vfs.View, root vfs.Path, options Options) (Listing, error) {
	start, filter, err := parseGlob(view, root, options)
	if err != nil {
		return Listing{}, err
	}
	info, err := view.Stat(root)
	if err != nil {
		return Listing{}, err
	}
	if !info.IsDir() {
		return Listing{Entries: []Entry{{fs.FileInfoToDirEntry(info), root}}}, nil
	}
	w := walker{view: view, filter: filter, all: options.Ignored}
	listing, err := w.run(start)
	if start != root && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, vfs.ErrNotDir)) {
		return Listing{}, nil // The glob starts with a folder that is not there.
	}
	return listing, err
}

// Survey runs look on the Files of root, within a vfs.Survey: perhaps from memory, and perhaps twice.
func Survey[T any](view *vfs.View, root vfs.Path, options Options, look func(*vfs.View, Listing) (T, error)) (T, error) {
	return vfs.Survey(view, root, true, func(view *vfs.View) (none T, err error) {
		listing, err := Files(view, root, options)
		if err != nil {
			return none, err
		}
		return look(view, listing)
	})
}

// Names is Files for a caller that wants only the paths, which may then come from memory.
func Names(view *vfs.View, root vfs.Path, options Options) (Listing, error) {
	return Survey(view, root, options, func(_ *vfs.View, listing Listing) (Listing, error) { return listing, nil })
}

// Folder lists the files and folders directly in dir, the ignored ones too if
// asked.
func Folder(view *vfs.View, dir vfs.Path, ignored bool) (Listing, error) {
	w := walker{view: view, filter: glob{pattern: "**", depth: 1}, all: ignored, folders: true}
	return w.run(dir)
}

type walker struct {
	view    *vfs.View
	filter  glob
	all     bool
	folders bool // list folders too

	depth   int // of the start
	seen    int
	listed  int
	next    []folder
	listing Listing
}

// folder is one that is still to be read.
type folder struct {
	path    vfs.Path
	parts   []string
	ignores *ignores
	ignored bool // it, or a folder above it
	// recalled says that listing it needs no wait for the disk.
	recalled bool
	found    *findings
}

type contents struct {
	entries  []fs.DirEntry
	unusable []fs.DirEntry
	rules    string
	err      error
}

// run goes level by level, which keeps many folders in flight.
func (w *walker) run(start vfs.Path) (Listing, error) {
	first := w.descend(start)
	first.found = new(findings)
	w.depth, w.next = len(first.parts), []folder{first}
	for len(w.next) > 0 {
		level := w.next
		w.next = nil
		if err := AheadUnless(w.view, level, w.recall, w.read, w.visit); err != nil {
			return Listing{}, err
		}
	}
	w.listing.Entries = first.found.appendTo(slices.Grow(w.listing.Entries, w.listed))
	return w.listing, nil
}

// descend gathers the rules of the folders above start.
func (w *walker) descend(start vfs.Path) folder {
	f := folder{path: vfs.Path{Store: start.Store, Name: "."}}
	if start.Name == "." {
		return f
	}
	for name := range strings.SplitSeq(start.Name, "/") {
		f.ignores = f.ignores.with(len(f.parts), w.rules(f.path))
		f.path, f.parts = f.path.Join(name), append(f.parts, name)
		if f.ignores.match(f.parts, true) {
			// These rules were never meant for the inside of an ignored folder:
			// "dist/" would hide most of a package in node_modules.
			f.ignores, f.ignored = nil, true
		}
	}
	return f
}

func (w *walker) read(f folder) (c contents) {
	c.entries, c.unusable, c.err = w.view.List(f.path)
	if c.hasRules() {
		c.rules = w.rules(f.path)
	}
	return c
}

// recall is read for a folder that needs nothing from the disk.
func (w *walker) recall(f folder) (c contents, ok bool) {
	if f.recalled {
		c.entries, c.unusable, c.err = w.view.List(f.path)
	}
	return c, f.recalled && !c.hasRules()
}

func (c contents) hasRules() bool {
	return slices.ContainsFunc(c.entries, func(e fs.DirEntry) bool { return e.Name() == ignoreFile })
}

// rules reads the .gitignore of dir. One that cannot be read hides nothing.
func (w *walker) rules(dir vfs.Path) string {
	if w.all {
		return ""
	}
	data, err := w.view.ReadFile(dir.Join(ignoreFile))
	if err != nil || len(data) > maxIgnoreSize {
		return ""
	}
	if decoded, _, err := text.Decode(data); err == nil {
		return decoded
	}
	return string(data) // Git reads bytes, so a comment in Latin-1 spoils no rule.
}

func (w *walker) visit(f folder, c contents) error {
	switch {
	case c.err == nil:
	case len(f.parts) == w.depth, errors.Is(c.err, vfs.ErrStorage):
		return c.err
	case errors.Is(c.err, fs.ErrNotExist):
		return nil // It was removed during the walk.
	default:
		w.listing.Unreadable = append(w.listing.Unreadable, f.path)
		return nil
	}
	if w.seen += len(c.entries); w.seen > MaxEntries {
		return fmt.Errorf("%w: the folder holds more than %d files and folders", vfs.ErrTooLarge, MaxEntries)
	}
	rules := f.ignores.with(len(f.parts), c.rules)
	parts, found := append(slices.Clip(f.parts), ""), make(findings, 0, len(c.entries))
	for i, entry := range append(c.entries, c.unusable...) {
		if i%yieldEvery == 0 {
			w.view.Yield()
			if err := w.view.Context().Err(); err != nil {
				return err
			}
		}
		parts[len(f.parts)] = entry.Name()
		below := parts[w.depth:]
		enter := entry.IsDir() && len(below) < w.filter.depth
		list := (w.folders || !entry.IsDir()) && w.filter.match(below)
		switch {
		case !enter && !list, entry.Name() == ".git":
		case rules.match(parts, entry.IsDir()) && !w.filter.names(below):
			w.listing.Ignored++
		case i >= len(c.entries):
			w.listing.Unusable = append(w.listing.Unusable, f.path.Child(entry.Name()))
		case enter:
			next := folder{f.path.Child(entry.Name()), slices.Clone(parts), rules, false, vfs.RecallsListing(entry), new(findings)}
			w.next, found = append(w.next, next), append(found, finding{key: entry.Name() + "/", inside: next.found})
		default:
			found = append(found, finding{key: entry.Name(), entry: Entry{entry, f.path.Child(entry.Name())}})
			w.listed++
		}
	}
	*f.found = found
	return nil
}
