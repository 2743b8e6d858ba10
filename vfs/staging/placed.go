package staging

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"sync"

	"tabkeel/vfs/checkout"
	"tabkeel/vfs/gitindex"
	"tabkeel/vfs/records"
)

// Placement is what a commit must know of a file that was put on disk here, and
// that neither the browser nor git's index can tell. It outlives history.
type Placement struct {
	// Wanted says that the file was accepted as a new one, or is a tracked one that was moved or brought back.
	Wanted bool `json:"wanted,omitempty"`
	// Mode is what git had for the file under its earlier name, or 0.
	Mode gitindex.Mode `json:"mode,omitempty"`
	// From is the name under which git tracked it, or "".
	From string `json:"from,omitempty"`
}

// place is the record of one path.
type place struct {
	// Now is for the file that is there.
	Now Placement `json:"now,omitzero"`
	// Over is what the index had for the path at that time. Once that changes, git knows better than Now.Mode.
	Over string `json:"over,omitempty"`
	// Left is for the files that were moved away or deleted, by their hashes, as an undo may bring them back.
	Left map[string]Placement `json:"left,omitempty"`
}

// places reads and changes the records of some paths.
type places struct {
	fs *state
	// indexed gives the mode of a path in git's index, or 0, and its whole entry in a word.
	indexed func(name string) (gitindex.Mode, string)
	byName  map[string]*place
}

func (f *state) newPlaces() places {
	load := sync.OnceValues(func() (*checkout.Checkout, *checkout.Tracked) {
		found, err := f.disk.Checkouts.At(".")
		if found == nil || err != nil {
			return nil, nil
		}
		tracked, _ := found.Tracked() // An index that cannot be read must not fail an accept.
		return found, tracked
	})
	return places{f, func(name string) (gitindex.Mode, string) {
		found, tracked := load()
		if tracked == nil {
			return 0, ""
		}
		mode, _ := tracked.Lookup(found.Key(name))
		if entry, ok := tracked.Find(name); ok {
			return mode, fmt.Sprintf("%o %x", mode, entry.Hash())
		}
		return mode, ""
	}, map[string]*place{}}
}

func (l ledger) placeKey(name string) string { return l.prefix + "placed/" + name }

func decodePlace(stored []byte) *place {
	p := &place{Left: map[string]Placement{}}
	_ = json.Unmarshal(stored, p) // Without the record, a commit names the file as left out.
	return p
}

func (p places) load(ctx context.Context, names ...string) error {
	for _, name := range names {
		if name != "" && p.byName[name] == nil {
			stored, err := p.fs.config.Records.Get(ctx, p.fs.ledger.placeKey(name))
			if err != nil {
				return err
			}
			p.byName[name] = decodePlace(stored)
		}
	}
	return nil
}

// placement is that of the file at name, as far as its record still holds.
func (p places) placement(name string) Placement {
	now := p.byName[name].Now
	if _, entry := p.indexed(name); entry != p.byName[name].Over {
		now.Mode, now.From = 0, ""
	}
	return now
}

// carried is what the file at name takes along when it leaves.
func (p places) carried(name string) Placement {
	own := p.placement(name)
	mode, _ := p.indexed(name)
	if mode != 0 && own.Mode == 0 {
		own.From = name
	}
	return Placement{own.Wanted || mode != 0, cmp.Or(own.Mode, mode, gitindex.Regular), own.From}
}

// save gives the operations that store the records of names. It forgets the files that history cannot bring back.
func (p places) save(names map[string]bool) (ops []records.Op) {
	for name := range names {
		record, op := p.byName[name], records.Delete(p.fs.ledger.placeKey(name))
		maps.DeleteFunc(record.Left, func(hash string, _ Placement) bool { return !p.fs.index.needs(hash) })
		if record.Now != (Placement{}) || len(record.Left) > 0 {
			encoded, _ := json.Marshal(record) // Plain fields always encode.
			op = records.Put(op.Key, encoded)
		}
		ops = append(ops, op)
	}
	return ops
}

// arrive notes a write of s, before the staged changes move past it.
func (t *transaction) arrive(w write, s *snapshot) {
	// To save a file that was only staged is to accept it by hand.
	if staged := t.fs.index.entries[w.Path]; s.Action == actionSave && staged != nil && !w.Before.isFile() {
		w.Was = staged
	}
	t.arrivals = append(t.arrivals, w)
}

// source is where the file came from, even if another has taken its place there.
func (w write) source() string {
	if w.From == "" && w.Was != nil {
		return w.Was.From
	}
	return w.From
}

// placeArrivals gives the operations that bring the records up to date with the disk.
func (t *transaction) placeArrivals() ([]records.Op, error) {
	p := t.fs.newPlaces()
	// All is read before anything changes, since two files may have swapped names.
	now, left := map[string]Placement{}, map[[2]string]Placement{}
	for _, w := range t.arrivals {
		t.fs.config.Yield()
		if err := p.load(context.WithoutCancel(t.ctx), w.Path, w.source()); err != nil {
			return nil, err
		}
		if w.From != "" && w.Carried.isFile() {
			left[[2]string{w.From, w.Carried.Hash}] = p.carried(w.From)
		}
		next, returning := p.byName[w.Path].Left[w.After.Hash]
		accepted := w.Was != nil
		switch moved := w.source() != ""; {
		case !w.After.isFile():
		case moved && (accepted || !returning):
			next = p.carried(w.source())
		case !returning && w.Before.isFile():
			continue // An edit.
		}
		if w.Before.isFile() {
			left[[2]string{w.Path, w.Before.Hash}] = p.carried(w.Path)
		}
		if w.After.isFile() {
			// A stray file that is moved or restored, such as build output in a moved folder, is no new one.
			next.Wanted = next.Wanted || accepted && !w.Before.isFile() && w.source() == "" && !returning
			now[w.Path] = next
			delete(p.byName[w.Path].Left, w.After.Hash)
		}
	}
	changed := map[string]bool{}
	for file, placement := range left {
		record := p.byName[file[0]]
		record.Now, record.Over, record.Left[file[1]], changed[file[0]] = Placement{}, "", placement, true
	}
	for name, placement := range now {
		record := p.byName[name]
		_, record.Over = p.indexed(name)
		record.Now, changed[name] = placement, true
	}
	return p.save(changed), nil
}

// Placements gives those of the files on disk, by path, whatever the guard hides.
func (g Guarded) Placements() (map[string]Placement, error) {
	// An accept that is under way, or was cut short, has yet to record its files.
	if err := g.call.fs.direct(g.call.ctx, func(*transaction) error { return nil }); err != nil {
		return nil, err
	}
	prefix := g.call.fs.ledger.placeKey("")
	stored, err := g.call.fs.config.Records.Scan(g.call.ctx, prefix)
	p, all := g.call.fs.newPlaces(), map[string]Placement{}
	for _, record := range stored {
		g.view.Yield()
		name := strings.TrimPrefix(record.Key, prefix)
		if p.byName[name] = decodePlace(record.Value); p.byName[name].Now != (Placement{}) {
			all[name] = p.placement(name)
		}
	}
	return all, err
}

// Committed forgets the placements of files that git now knows.
func (g Guarded) Committed(names []string) error {
	return g.call.fs.update(g.call.ctx, func(*transaction) error {
		p, changed := g.call.fs.newPlaces(), map[string]bool{}
		if err := p.load(g.call.ctx, names...); err != nil {
			return err
		}
		for _, name := range names {
			p.byName[name].Now, p.byName[name].Over, changed[name] = Placement{}, "", true
		}
		return g.call.fs.config.Records.Commit(g.call.ctx, p.save(changed)...)
	})
}
