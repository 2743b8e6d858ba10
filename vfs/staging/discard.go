package staging

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"tabkeel/vfs"
	"tabkeel/vfs/staging/ledger"
)

// change runs fn as one transaction of the call's actor. taken first lists what fn will take away.
func (l layer) change(taken func(*transaction) ([]ledger.Write, error), fn func(*transaction) error) error {
	a := l.actor
	if a == nil {
		return l.ws.update(l.ctx, fn)
	}
	return l.ws.update(l.ctx, func(t *transaction) error {
		t.Author = ledger.MarkOf(a.Actor)
		writes, err := taken(t)
		if err != nil {
			return err
		}
		earlier := ledger.Snapshot{ID: t.NextID(), Time: t.Now, Action: ledger.ActionDiscard}
		if s := t.Index.Snapshot(a.discard); s != nil {
			earlier = *s
		}
		if len(writes) > 0 {
			s := earlier
			s.Files, a.discard = slices.Concat(s.Files, writes), s.ID
			t.PutSnapshot(s)
		}
		err = t.afterRecording(writes, earlier, func() error { return fn(t) })
		if err == nil && len(writes) > 0 {
			t.Prune()
		}
		return err
	})
}

// afterRecording runs fn. The stores outside the workspace change in place, so
// what they lose is committed first, and taken off the record if fn fails.
func (t *transaction) afterRecording(writes []ledger.Write, earlier ledger.Snapshot, fn func() error) error {
	if !slices.ContainsFunc(writes, func(w ledger.Write) bool { return storePath(w.Path).Store != vfs.Workspace }) {
		return fn()
	}
	if err := t.Commit(); err != nil {
		return err
	}
	err := fn()
	if err != nil {
		t.RollBack()
		t.PutSnapshot(earlier)
		return errors.Join(err, t.Commit())
	}
	return nil
}

// storePath is where a write is. No name in the workspace holds a colon.
func storePath(name string) vfs.Path {
	if store, rest, found := strings.Cut(name, "://"); found {
		return vfs.Store(store).Path(rest)
	}
	return vfs.Workspace.Path(name)
}

// held notes what p holds now, which may be nothing.
func (t *transaction) held(p vfs.Path) (ledger.Write, error) {
	w := ledger.Write{Path: p.String(), Was: new(ledger.Entry)}
	if p.Store == vfs.Workspace {
		if e := t.Index.Entries[p.Name]; e != nil {
			w.Was = e
		}
		return w, nil
	}
	data, _, err := vfs.ReadLimited(t.store(p.Store), p.Name)
	if vfs.Missing(err) || errors.Is(err, vfs.ErrIsDir) {
		return w, nil
	} else if err == nil {
		w.Was.Staged, err = t.Keep(data, 0)
	}
	return w, vfs.PathError("keep", p.String(), err)
}

// takenBy lists the files that edits would destroy. An edit that is made from a
// file's text destroys none, unless that is an upload.
func (t *transaction) takenBy(actor vfs.Actor, edits []vfs.Edit) (writes []ledger.Write, err error) {
	for _, e := range edits {
		blind := e.Before == nil && !e.New
		if !blind && !e.Rewrite && e.Path.Store != vfs.Assets {
			continue
		}
		if err := t.ws.pause(t.Ctx); err != nil {
			return nil, err
		}
		w, err := t.held(e.Path)
		if err != nil {
			return nil, err
		}
		// The conversation itself records the text that its own write replaces.
		if _, own := w.Was.By.Include(actor); !blind && (own || e.Path.Store == vfs.Agent) {
			continue
		}
		if w.Was.Staged.IsFile() && !onlyMoves(t.Index, e.Path) && (e.Delete || w.Was.Staged.Hash != vfs.Hash(e.Data)) {
			writes = append(writes, w)
		}
	}
	return writes, nil
}

// onlyMoves reports a staged file whose bytes are still on disk, under its old name.
func onlyMoves(x *ledger.Index, p vfs.Path) bool {
	e := x.Entries[p.Name]
	return p.Store == vfs.Workspace && e != nil && e.Staged.Same(x.Entries[x.SourceOf(p.Name)].Base)
}

// stagedAt lists the staged changes among names.
func (t *transaction) stagedAt(names []string) (writes []ledger.Write) {
	for _, name := range names {
		if e := t.Index.Entries[name]; e != nil {
			writes = append(writes, ledger.Write{Path: name, Was: e})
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
			some, all := c.by.Include(g.call.actor.Actor)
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
	return dropped, left, g.call.change(func(t *transaction) ([]ledger.Write, error) { return t.stagedAt(names), nil }, func(t *transaction) error {
		units, err := selected(t.Index, selection)
		if err == nil {
			_, err = t.reject(units)
		}
		return err
	})
}

// bringBack puts what writes of the discard id took in its place again, and keeps
// what stood there as the discard that undoes it. It returns the paths where a
// file is now in the way of a folder, or a folder of a file, and leaves those alone.
func (t *transaction) bringBack(id string, writes []ledger.Write) (back, blocked []string, err error) {
	undo := ledger.Snapshot{ID: t.NextID(), Time: t.Now, Action: ledger.ActionDiscard, Undoes: id}
	for _, w := range writes {
		displaced, err := t.held(storePath(w.Path))
		if err != nil {
			return nil, nil, err
		}
		undo.Files = append(undo.Files, displaced)
	}
	t.PutSnapshot(undo)
	done := map[string]ledger.Write{}
	err = t.afterRecording(writes, ledger.Snapshot{ID: undo.ID}, func() error {
		// A file may have taken a folder's place, so what is no file goes first.
		for _, files := range [...]bool{false, true} {
			for _, w := range writes {
				if w.Was.Staged.IsFile() != files {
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
	undo.Files = slices.DeleteFunc(slices.Clone(undo.Files), func(w ledger.Write) bool { return done[w.Path].Was == nil })
	t.PutSnapshot(undo)
	t.MarkUndone(id, done)
	return back, blocked, nil
}

func (t *transaction) putBack(w ledger.Write) error {
	if err := t.ws.pause(t.Ctx); err != nil {
		return err
	}
	p, was := storePath(w.Path), *w.Was
	if p.Store != vfs.Workspace {
		edit := vfs.Edit{Path: p, Delete: !was.Staged.IsFile()}
		var err error
		if !edit.Delete {
			edit.Data, err = t.Blobs.Verified(was.Staged)
		}
		if err == nil {
			err = t.edit(edit)
		}
		if edit.Delete && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	x := t.Index
	if n := x.Nodes[p.Name]; n != nil && n.Live > 0 && (was.Staged.IsFile() || was == ledger.Entry{} && n.Entry != nil && n.Entry.Base.IsFile()) {
		return vfs.ErrIsDir
	}
	if x.InsideFile(p.Name) {
		return vfs.ErrNotDir
	}
	// The old base comes back too, so that the change merges with what the disk has had since.
	restored := x.Entries[p.Name] != nil && x.Entries[p.Name].Base.Exists() && was == ledger.Entry{}
	if t.Set(p.Name, was); restored {
		t.ConfirmFolders(p.Name)
	}
	return nil
}
