package staging

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"tabkeel/vfs"
	"tabkeel/vfs/diff"
	"tabkeel/vfs/flags"
)

// Kind says what a Change does.
type Kind = string

// The kinds of Change.
const (
	KindCreate Kind = "create"
	KindModify Kind = "modify"
	KindDelete Kind = "delete"
	KindMove   Kind = "move"
)

// Change is one staged change to the workspace.
type Change struct {
	Path string `json:"path"`
	Kind Kind   `json:"kind" jsonschema:"enum=create,enum=modify,enum=delete,enum=move"`
	// From is where a moved file is on disk.
	From string `json:"from,omitempty"`
	// Folder marks the creation or deletion of an empty folder.
	Folder bool        `json:"folder,omitempty"`
	Binary bool        `json:"binary"`
	Hunks  []diff.Hunk `json:"hunks"`
	// Note tells the reviewer what the hunks cannot show.
	Note string `json:"note,omitempty"`
	// Flags names what deserves a second look, such as a placeholder where code was.
	Flags []string `json:"flags,omitempty"`
	// Unended numbers the last line of the old and of the new text, if it has no line end.
	Unended [2]int `json:"-"`
	// Revision changes with the staged content or its base.
	Revision string `json:"revision"`
	// Conflict says that the disk has changed since in a way that does not merge, so that accepting is refused.
	Conflict bool `json:"conflict"`
	// ConflictReason says why, in a sentence.
	ConflictReason string `json:"conflictReason,omitempty"`
	// Conflicts are the lines that both sides changed. It is empty if the conflict is over the whole file.
	Conflicts []diff.Overlap `json:"conflicts,omitzero"`
	// DiskHunks show, for a conflict, how the text on disk differs from the base.
	DiskHunks []diff.Hunk `json:"diskHunks,omitempty"`

	by authors
	// Failure says why its file cannot be read, or why this agent's last accept could not write it.
	Failure string `json:"failure,omitempty"`
}

// unit is what the reviewer takes or leaves as a whole: one entry, or the two of a move.
type unit struct {
	name string
	entry
	source  string  // of a move
	carried version // the source's base

	asked Selection
	part  version // the staged file with only the hunks that were asked for
	// resumed marks a pending write of the journal, and withdrawn one whose change is no longer staged.
	resumed, withdrawn bool
	// leads marks a move that takes the staged change of its source along.
	leads bool
}

// old is the file that the staged one was made from.
func (u unit) old() version {
	if u.source != "" {
		return u.carried
	}
	return u.Base
}

// sides names the unit's preview.
func (u unit) sides() [2]string { return [2]string{u.old().Hash, u.Staged.Hash} }

func (u unit) kind() Kind {
	switch {
	case u.source != "":
		return KindMove
	case u.Base.isFile() && u.Staged.isFile():
		return KindModify
	case u.Staged.exists():
		return KindCreate
	}
	return KindDelete
}

// units groups the entries, in order of path. A folder with changes under it
// is not a unit: it comes and goes with them.
func (x *index) units() []unit {
	names := slices.Sorted(maps.Keys(x.entries))
	sources, moved := map[string]string{}, map[string]bool{}
	for _, name := range names {
		e := x.entries[name]
		if source := x.entries[e.From]; source != nil && source.Base.isFile() && !source.Staged.exists() &&
			!e.Base.isFile() && !moved[e.From] {
			sources[name], moved[e.From] = e.From, true
		}
	}
	units := make([]unit, 0, len(names))
	for _, name := range names {
		u := unit{name: name, entry: *x.entries[name], source: sources[name]}
		if moved[name] || !u.Base.isFile() && !u.Staged.isFile() && len(x.nodes[name].children) > 0 {
			continue
		}
		if u.source != "" {
			u.carried = x.entries[u.source].Base
		}
		units = append(units, u)
	}
	return units
}

// unpreviewed returns the versions that the missing previews of units need. It needs f.previewsMu.
func (f *Changes) unpreviewed(units []unit) (versions []version) {
	for _, u := range units {
		if _, known := f.previews[u.sides()]; !known && !u.old().same(u.Staged) {
			versions = append(versions, u.old(), u.Staged)
		}
	}
	return versions
}

// Changes are the staged changes, as a reviewer sees, accepts and rejects them.
type Changes struct {
	*state
	// failures is guarded by the state's mu.
	failures map[string]failedChange

	previewsMu sync.Mutex
	previews   map[[2]string]preview // by the hashes of both sides
}

// List gives the staged changes by path.
func (f *Changes) List(ctx context.Context) ([]Change, error) {
	if err := f.start(ctx); err != nil {
		return nil, err
	}
	if err := f.refresh(ctx); err != nil {
		return nil, err
	}
	f.mu.RLock()
	defer f.mu.RUnlock()
	f.previewsMu.Lock()
	defer f.previewsMu.Unlock()

	units := f.index.units()
	steps, err := planner{f.overlay(), f.state, nil}.plan(ctx, units)
	if err != nil {
		return nil, err
	}
	changes, previews := make([]Change, 0, len(units)), map[[2]string]preview{}
	store := f.blobs
	for i, s := range steps {
		if err := f.pause(ctx); err != nil {
			return nil, err
		}
		if i%sideBySide == 0 && len(units) >= minPrepared {
			store = f.blobs.prepare(f.unpreviewed(units[i:min(i+sideBySide, len(units))]))
		}
		u, before, key := units[i], units[i].old(), units[i].sides()
		p, known := f.previews[key]
		if !known {
			p, err = f.preview(store, before, u.Staged)
		}
		switch {
		case known || err == nil:
			previews[key] = p
		case errors.Is(err, errBlobLost):
			// The other changes can still be reviewed, and this one rejected.
			p.Note = "The staged content is missing from the browser's storage."
		default:
			return nil, vfs.PathError("diff", s.name, err)
		}
		changes = append(changes, Change{
			Path: s.name, Kind: u.kind(), From: s.source, Folder: !before.isFile() && !u.Staged.isFile(),
			Binary: p.Binary, Hunks: append([]diff.Hunk{}, p.Hunks...), Note: p.Note,
			Flags: slices.Clone(p.flags), Unended: p.Unended, Revision: u.revision(), by: u.By, Failure: f.failure(s),
		})
		if s.conflict != "" {
			c := &changes[i]
			c.Conflict, c.ConflictReason, c.Revision = true, s.conflict, c.Revision+s.diskRevision()
			c.Conflicts, c.DiskHunks = append([]diff.Overlap{}, s.overlaps...), s.diskHunks
		}
	}
	f.previews = previews
	f.notePrograms(changes, steps)
	f.flagDatabases(changes)
	return changes, nil
}

// preview is what the reviewer sees of a change, and what in it deserves a second look.
type preview struct {
	diff.Preview
	flags []string
}

func (f *state) preview(store blobs, before, after version) (p preview, err error) {
	if before.Hash == after.Hash {
		return p, nil
	}
	if max(before.Size-after.Size, after.Size-before.Size) > diff.MaxShown {
		p.Note = diff.TooMuchToShow
		return p, nil
	}
	was, err := store.read(before)
	if err != nil {
		return p, err
	}
	is, err := store.read(after)
	if err != nil {
		return p, err
	}
	shown, old, now := diff.Compare(was, is, f.config.Yield)
	return preview{shown, append(flags.Placeholders(old, now), flags.AddedCommands(shown.Hunks, f.config.Yield)...)}, nil
}
