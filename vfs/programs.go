package vfs

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"tabkeel/vfs/gitindex"
)

// A browser can neither read nor set permission bits, so a file that it makes anew is
// not executable. This file tells beforehand which programs that will happen to.

// What the reviewer is told of a change to a program.
const (
	flagMovedProgram   = "This program will lose its executable bit."
	noteMovedProgram   = "The browser cannot keep this file executable. Run chmod +x on it afterwards."
	noteDeletedProgram = "An undo would bring this file back, but the browser cannot make it executable again."
)

const (
	shellTypes = " sh bash zsh ksh csh tcsh fish command run appimage "
	// scriptTypes are worth opening to see whether they start as a program does.
	scriptTypes = " py pl rb js mjs cjs ts php lua tcl awk cgi bin out "
)

// programs returns those of names that are executable, as git's index says or else as they look.
func (f *FS) programs(names []string, starts func(name string) bool) (found []string) {
	if f.config.Medium != UnixFolder || len(names) == 0 {
		return nil
	}
	around := names[0]
	for _, name := range names {
		for !within(name, around) {
			around = path.Dir(around)
		}
	}
	tracked, _ := f.Tracked(around) // Without the index, the looks decide.
	modes := make(map[string]gitindex.Mode, len(tracked))
	for _, file := range tracked {
		modes[file.Name] = file.Mode
	}
	for _, name := range names {
		f.config.Yield()
		if mode := modes[name]; mode == gitindex.Executable || mode == 0 && hasType(name, shellTypes) ||
			(typeOf(name) == "" || hasType(name, shellTypes+scriptTypes)) && starts(name) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found
}

// startsAsProgram knows scripts, ELF and Mach-O.
func startsAsProgram(data []byte) bool {
	return slices.ContainsFunc([]string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, func(start string) bool {
		return bytes.HasPrefix(data, []byte(start))
	})
}

func (f *FS) programsOnDisk(names []string) []string {
	return f.programs(names, func(name string) bool {
		data, _, _ := readLimited(f.config.Workspace, name)
		return startsAsProgram(data)
	})
}

// storedPrograms is programs for files whose bytes are blobs. Each is opened once.
func (f *FS) storedPrograms(files map[string]version) []string {
	return f.programs(slices.Collect(maps.Keys(files)), func(name string) bool {
		starts, known := f.programStarts.Load(files[name].Hash)
		if !known {
			data, _ := f.blobs.read(files[name])
			starts = startsAsProgram(data)
			f.programStarts.Store(files[name].Hash, starts)
		}
		return starts == true
	})
}

// notePrograms tells the reviewer of the changes that cost a program its executable bit. steps are those of changes.
func (f *FS) notePrograms(changes []Change, steps []*step) {
	if f.config.Medium != UnixFolder {
		return
	}
	f.noteRewrittenPrograms(changes, steps)
	f.noteRestoredPrograms(changes, steps)
	files, change := map[string]version{}, map[string]*Change{}
	for i, s := range steps {
		renamed := s.source != "" && len(s.blockers) == 0 && !s.found.exists() && f.config.Medium.Renames(s.source, s.name, s.carried.Size)
		if name := s.removes(); name != "" && s.old().isFile() && !renamed {
			files[name], change[name] = s.old(), &changes[i]
		}
	}
	for _, name := range f.storedPrograms(files) {
		if c := change[name]; c.Kind == KindMove {
			c.losesMode()
		} else {
			c.Note = strings.TrimSpace(c.Note + " " + noteDeletedProgram)
		}
	}
}

// losesMode also flags the change, since whoever accepts all at once has read no note.
func (c *Change) losesMode() {
	c.Note, c.Flags = strings.TrimSpace(c.Note+" "+noteMovedProgram), append(c.Flags, flagMovedProgram)
}

// noteRewrittenPrograms covers the moves that are accepted as writes, because their old name
// is used again or their new one was taken. Such a file has the mode of what it replaces, if anything.
func (f *FS) noteRewrittenPrograms(changes []Change, steps []*step) {
	moved, replaced, change := map[string]version{}, map[string]version{}, map[string]*Change{}
	for i, s := range steps {
		if s.source == "" && s.From != "" && s.Staged.isFile() {
			if moved[s.From], change[s.From] = s.Staged, &changes[i]; s.Base.isFile() {
				replaced[s.name] = s.Base
			}
		}
	}
	executable := f.storedPrograms(replaced)
	for _, name := range f.storedPrograms(moved) {
		if _, stays := slices.BinarySearch(executable, change[name].Path); !stays {
			change[name].losesMode()
		}
	}
}

// noteRestoredPrograms covers the new files that bring back what history has as deleted.
func (f *FS) noteRestoredPrograms(changes []Change, steps []*step) {
	created, restored := map[string]int{}, map[string]version{}
	for i, s := range steps {
		if changes[i].Kind == KindCreate && s.From == "" && s.Staged.isFile() {
			created[s.name] = i
		}
	}
	if len(created) == 0 {
		return
	}
	for _, past := range f.index.snapshots {
		for _, w := range past.Files {
			if i, ok := created[w.Path]; ok && past.Undoes == "" && past.Action != ActionDiscard && !w.After.isFile() && w.Before.same(steps[i].Staged) {
				restored[w.Path] = w.Before
			}
		}
	}
	for _, name := range f.storedPrograms(restored) {
		changes[created[name]].losesMode()
	}
}

// IsProgram reports a file on disk that is executable, as far as a browser can tell.
func (v *View) IsProgram(p Path) bool {
	return p.Store == Workspace && len(v.fs.programsOnDisk([]string{p.Name})) > 0
}

// Foresee looks at a Rename, or at a Delete if to is "", and changes nothing. It fails if that is known to be
// refused. It returns the programs that the rename, or an undo of the delete, would leave not executable.
func (f *FS) Foresee(ctx context.Context, from, to string) ([]string, error) {
	if err := checkNames(from); err != nil || f.config.Medium == InBrowser {
		return nil, err
	}
	disk := overlay{index: newIndex(), disk: f.config.Workspace}
	items, err := f.tree(ctx, disk, Path{Workspace, from})
	if missing(err) {
		return nil, nil // It may be staged only.
	} else if err != nil {
		return nil, err
	}
	if err := f.checkWhole(disk, from, items); err != nil {
		return nil, err
	}
	var remade []string
	for _, it := range items {
		source, target := path.Join(from, it.name), path.Join(to, it.name)
		if !it.folder && (to == "" || !f.config.Medium.Renames(source, target, 1)) {
			remade = append(remade, source)
		}
	}
	return f.programsOnDisk(remade), ctx.Err()
}

// ForeseeUndo returns the programs that an Undo would bring back not executable.
func (f *FS) ForeseeUndo(ctx context.Context, id string) ([]string, error) {
	all, err := f.snapshots(ctx)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(all, func(s *snapshot) bool { return s.ID == id })
	if at < 0 {
		return nil, noSnapshot(id)
	}
	remade := map[string]version{}
	for _, w := range all[at].Files {
		switch {
		case w.Undone:
		case w.From != "" && !f.config.Medium.Renames(w.Path, w.From, w.After.Size):
			remade[w.From] = w.Carried
		case w.From == "" && w.Before.isFile() && !w.After.isFile():
			remade[w.Path] = w.Before
		}
	}
	return f.storedPrograms(remade), ctx.Err()
}
