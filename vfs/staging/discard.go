package staging

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"tabkeel/vfs"
)

// ActionDiscard marks the snapshot of what one call took away that was not on
// disk: staged work, an upload or a scratch file. Each of its writes has a path
// of any store, and in Was what that held. Nothing in it ever touches the disk.
const ActionDiscard = "discard"

// change runs fn as one transaction of the call's actor. taken first lists what fn will take away.
func (l layer) change(taken func(*transaction) ([]write, error), fn func(*transaction) error) error {
	a := l.actor
	if a == nil {
		return l.fs.update(l.ctx, fn)
	}
	return l.fs.update(l.ctx, func(t *transaction) error {
		t.author = markOf(a.Actor)
		writes, err := taken(t)
		if err != nil {
			return err
		}
		earlier := snapshot{ID: strconv.FormatInt(t.now, 36), Time: t.now, Action: ActionDiscard}
		if s := t.fs.index.snapshot(a.discard); s != nil {
			earlier = *s
		}
		if len(writes) > 0 {
			s := earlier
			s.Files, a.discard = slices.Concat(s.Files, writes), s.ID
			t.putSnapshot(s)
		}
		err = t.afterRecording(writes, earlier, func() error { return fn(t) })
		if err == nil && len(writes) > 0 {
			t.prune()
		}
		return err
	})
}

// afterRecording runs fn. The stores outside the workspace change in place, so
// what they lose is committed first, and taken off the record if fn fails.
func (t *transaction) afterRecording(writes []write, earlier snapshot, fn func() error) error {
	if !slices.ContainsFunc(writes, func(w write) bool { return w.path().Store != vfs.Workspace }) {
		return fn()
	}
	if err := t.commit(); err != nil {
		return err
	}
	err := fn()
	if err != nil {
		t.rollBack()
		t.putSnapshot(earlier)
		return errors.Join(err, t.commit())
	}
	return nil
}

// path is where a write is. No name in the workspace holds a colon.
func (w write) path() vfs.Path { return storePath(w.Path) }

func storePath(name string) vfs.Path {
	if store, rest, found := strings.Cut(name, "://"); found {
		return vfs.Store(store).Path(rest)
	}
	return vfs.Workspace.Path(name)
}

// held notes what p holds now, which may be nothing.
func (t *transaction) held(p vfs.Path) (write, error) {
	w := write{Path: p.String(), Was: new(entry)}
	if p.Store == vfs.Workspace {
		if e := t.fs.index.entries[p.Name]; e != nil {
			w.Was = e
		}
		return w, nil
	}
	data, _, err := vfs.ReadLimited(t.store(p.Store), p.Name)
	if vfs.Missing(err) || errors.Is(err, vfs.ErrIsDir) {
		return w, nil
	} else if err == nil {
		w.Was.Staged, err = t.keep(data, 0)
	}
	return w, vfs.PathError("keep", p.String(), err)
}

// takenBy lists the files that edits would destroy. An edit that is made from a
// file's text destroys none, unless that is an upload.
func (t *transaction) takenBy(actor vfs.Actor, edits []vfs.Edit) (writes []write, err error) {
	for _, e := range edits {
		blind := e.Before == nil && !e.New
		if !blind && !e.Rewrite && e.Path.Store != vfs.Assets {
			continue
		}
		if err := t.fs.pause(t.ctx); err != nil {
			return nil, err
		}
		w, err := t.held(e.Path)
		if err != nil {
			return nil, err
		}
		// The conversation itself records the text that its own write replaces.
		if _, own := w.Was.By.include(actor); !blind && (own || e.Path.Store == vfs.Agent) {
			continue
		}
		if w.Was.Staged.isFile() && !t.fs.index.onlyMoves(e.Path) && (e.Delete || w.Was.Staged.Hash != vfs.Hash(e.Data)) {
			writes = append(writes, w)
		}
	}
	return writes, nil
}

// onlyMoves reports a staged file whose bytes are still on disk, under its old name.
func (x *index) onlyMoves(p vfs.Path) bool {
	e := x.entries[p.Name]
	return p.Store == vfs.Workspace && e != nil && e.Staged.same(x.entries[x.sourceOf(p.Name)].Base)
}

// stagedAt lists the staged changes among names.
func (t *transaction) stagedAt(names []string) (writes []write) {
	for _, name := range names {
		if e := t.fs.index.entries[name]; e != nil {
			writes = append(writes, write{Path: name, Was: e})
		}
	}
	return writes
}

// Discard drops the actor's own staged changes at or under p, so that the view
// shows the disk there again. It returns their paths, and those that it left
// because others have worked on them. A change that p names exactly goes too if
// the actor had a part in it or cannot get past its conflict, or with anyones.
func (g Guarded) Discard(p vfs.Path, anyones bool) (dropped, left []string, err error) {
	if err := g.view.Check(p, vfs.List); err != nil {
		return nil, nil, err
	}
	changes, err := g.Changes()
	if err != nil {
		return nil, nil, err
	}
	selection, names := []Selection{}, []string{}
	for _, c := range changes {
		if !covers(p, c.Path, c.From) {
			continue
		}
		if g.call.actor != nil {
			some, all := c.by.include(g.call.actor.Actor)
			if named := p.Name == c.Path || p.Name == c.From; !all && (!named || !anyones && !some && !c.Conflict && c.by != "") {
				left = append(left, c.Path)
				continue
			}
		}
		if err := g.checkAll(vfs.Write, c.Path, c.From); err != nil {
			return nil, nil, err
		}
		selection = append(selection, Selection{Path: c.Path, Revision: c.Revision})
		dropped, names = append(dropped, c.Path), append(names, c.Path, c.From)
	}
	return dropped, left, g.call.change(func(t *transaction) ([]write, error) { return t.stagedAt(names), nil }, func(t *transaction) error {
		units, err := t.fs.index.selected(selection)
		if err == nil {
			_, err = t.reject(units)
		}
		return err
	})
}

// bringBack puts what writes of the discard id took in its place again, and keeps
// what stood there as the discard that undoes it. It returns the paths where a
// file is now in the way of a folder, or a folder of a file, and leaves those alone.
func (t *transaction) bringBack(id string, writes []write) (back, blocked []string, err error) {
	undo := snapshot{ID: strconv.FormatInt(t.now, 36), Time: t.now, Action: ActionDiscard, Undoes: id}
	for _, w := range writes {
		displaced, err := t.held(w.path())
		if err != nil {
			return nil, nil, err
		}
		undo.Files = append(undo.Files, displaced)
	}
	t.putSnapshot(undo)
	done := map[string]write{}
	err = t.afterRecording(writes, snapshot{ID: undo.ID}, func() error {
		// A file may have taken a folder's place, so what is no file goes first.
		for _, files := range [...]bool{false, true} {
			for _, w := range writes {
				if w.Was.Staged.isFile() != files {
					continue
				}
				if err := t.putBack(w); errors.Is(err, vfs.ErrIsDir) || errors.Is(err, vfs.ErrNotDir) || errors.Is(err, fs.ErrExist) {
					blocked = append(blocked, w.Path)
				} else if err != nil {
					return vfs.PathError("restore", w.Path, err)
				} else {
					back, done[w.Path] = append(back, w.Path), w
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	undo.Files = slices.DeleteFunc(slices.Clone(undo.Files), func(w write) bool { return done[w.Path].Was == nil })
	t.putSnapshot(undo)
	t.markUndone(id, done)
	return back, blocked, nil
}

func (t *transaction) putBack(w write) error {
	if err := t.fs.pause(t.ctx); err != nil {
		return err
	}
	p, was := w.path(), *w.Was
	if p.Store != vfs.Workspace {
		edit := vfs.Edit{Path: p, Delete: !was.Staged.isFile()}
		var err error
		if !edit.Delete {
			edit.Data, err = t.fs.blobs.verified(was.Staged)
		}
		if err == nil {
			err = t.edit(edit)
		}
		if edit.Delete && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	x := t.fs.index
	if n := x.nodes[p.Name]; n != nil && n.live > 0 && (was.Staged.isFile() || was == entry{} && n.entry != nil && n.entry.Base.isFile()) {
		return vfs.ErrIsDir
	}
	for above := path.Dir(p.Name); above != "."; above = path.Dir(above) {
		if e := x.entries[above]; e != nil && e.Staged.isFile() {
			return vfs.ErrNotDir
		}
	}
	// The old base comes back too, so that the change merges with what the disk has had since.
	restored := x.entries[p.Name] != nil && x.entries[p.Name].Base.exists() && was == entry{}
	if t.set(p.Name, was); restored {
		t.confirmFolders(p.Name)
	}
	return nil
}
