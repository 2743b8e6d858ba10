package staging

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"tabkeel/vfs"
)

// This file tells beforehand which programs will lose their executable bit.

// What the reviewer is told of a change to a program.
const (
	flagMovedProgram   = "This program will lose its executable bit."
	noteMovedProgram   = "The browser cannot keep this file executable. Run chmod +x on it afterwards."
	noteDeletedProgram = "An undo would bring this file back, but the browser cannot make it executable again."
)

// storedPrograms is programs for files whose bytes are blobs. Each is opened once.
func (f *state) storedPrograms(files map[string]version) []string {
	return f.disk.Programs(slices.Collect(maps.Keys(files)), func(name string) bool {
		starts, known := f.programStarts.Load(files[name].Hash)
		if !known {
			data, _ := f.blobs.read(files[name])
			starts = vfs.StartsAsProgram(data)
			f.programStarts.Store(files[name].Hash, starts)
		}
		return starts == true
	})
}

// notePrograms tells the reviewer of the changes that cost a program its executable bit. steps are those of changes.
func (f *state) notePrograms(changes []Change, steps []*step) {
	if f.config.Medium != vfs.UnixFolder {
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
func (f *state) noteRewrittenPrograms(changes []Change, steps []*step) {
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
func (f *state) noteRestoredPrograms(changes []Change, steps []*step) {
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

// Foresee looks at a Rename, or at a Delete if to is "", and changes nothing. It fails if that is known to be
// refused. It returns the programs that the rename, or an undo of the delete, would leave not executable.
func (f *Direct) Foresee(ctx context.Context, from, to string) ([]string, error) {
	if err := vfs.CheckNames(from); err != nil || f.config.Medium == vfs.InBrowser {
		return nil, err
	}
	disk := overlay{index: newIndex(), disk: f.config.Workspace}
	items, err := f.tree(ctx, disk, from)
	if vfs.Missing(err) {
		return nil, nil // It may be staged only.
	} else if err != nil {
		return nil, err
	}
	if err := f.disk.CheckWhole(from, items, disk.index.has); err != nil {
		return nil, err
	}
	var remade []string
	for _, it := range items {
		source, target := path.Join(from, it.Name), path.Join(to, it.Name)
		if !it.Folder && (to == "" || !f.config.Medium.Renames(source, target, 1)) {
			remade = append(remade, source)
		}
	}
	return f.disk.ProgramsOnDisk(remade), ctx.Err()
}

// Foresee returns the programs that an Undo would bring back not executable.
func (f History) Foresee(ctx context.Context, id string) ([]string, error) {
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
