package staging_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// doc is a text with three values, each far enough from the next to be a hunk
// of its own, so that the reference needs no diff. The zero doc is no file.
type doc [3]int

var noFile doc

func (d doc) String() string {
	var text strings.Builder
	for i, value := range d {
		fmt.Fprintf(&text, "value %d is %d\n", i, value)
		for n := range 8 {
			fmt.Fprintf(&text, "line %d.%d\n", i, n)
		}
	}
	return text.String()
}

func mergeDocs(base, disk, staged doc) (merged doc, clean bool) {
	switch {
	case disk == base || disk == staged:
		return staged, true
	case base == noFile || disk == noFile || staged == noFile:
		return staged, false
	}
	merged, clean = staged, true
	for i := range base {
		if staged[i] == base[i] {
			merged[i] = disk[i]
		} else if disk[i] != base[i] && disk[i] != staged[i] {
			clean = false
		}
	}
	return merged, clean
}

// edit takes the file at from, which held base, to staged at name.
type edit struct {
	name, from   string
	base, staged doc
}

// hunks lists the values that an edit changes.
func (e edit) hunks() (values []int) {
	for i := range e.base {
		if e.base[i] != e.staged[i] {
			values = append(values, i)
		}
	}
	return values
}

// written is an edit that reached the disk.
type written struct {
	edit
	undone bool
	undoes *written
}

// reference is what a workspace should do, on maps.
type reference struct {
	disk    map[string]doc
	staged  map[string]edit // by name; from is where a moved file came from
	history [][]*written    // oldest first
}

// latest returns the file on disk that a staged file was made from, and their merge if it is clean.
func (m *reference) latest(name string) (source string, merged doc, clean bool) {
	e, source := m.staged[name], name
	if from, ok := m.staged[e.from]; ok && from.staged == noFile && e.base == noFile {
		source = e.from
	}
	merged, clean = mergeDocs(m.staged[source].base, m.disk[source], e.staged)
	return source, merged, clean && e.staged != noFile
}

func (m *reference) seen(name string) doc {
	e, ok := m.staged[name]
	if !ok {
		return m.disk[name]
	}
	if _, merged, clean := m.latest(name); clean {
		return merged
	}
	return e.staged
}

// catchUp makes the disk the base of a staged file that is about to change.
func (m *reference) catchUp(name string) {
	source, merged, clean := m.latest(name)
	if e := m.staged[name]; clean && source == name {
		m.set(edit{name, e.from, m.disk[name], merged})
	} else if clean {
		m.set(edit{source, "", m.disk[source], noFile})
		m.set(edit{name, e.from, noFile, merged})
	}
}

func (m *reference) set(e edit) {
	if m.staged[e.name] = e; e.base == e.staged {
		delete(m.staged, e.name)
	}
}

func (m *reference) write(name string, d doc, from string) {
	m.catchUp(name)
	e, ok := m.staged[name]
	if !ok {
		e = edit{name: name, base: m.disk[name]}
	}
	if e.staged = d; d == noFile || from != "" && from != name {
		e.from = from
	}
	m.set(e)
}

func (m *reference) move(from, to string) {
	m.catchUp(from)
	e, staged := m.staged[from]
	if e.from == "" && (!staged || e.base != noFile) {
		e.from = from
	}
	m.write(to, m.seen(from), e.from)
	m.write(from, noFile, "")
}

// changes joins the two halves of each move.
func (m *reference) changes() (list []edit) {
	moved := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(m.staged)) {
		e := m.staged[name]
		if source := m.staged[e.from]; source.base != noFile && source.staged == noFile && e.base == noFile && !moved[e.from] {
			e.base, moved[e.from] = source.base, true
		} else {
			e.from = ""
		}
		list = append(list, e)
	}
	return slices.DeleteFunc(list, func(e edit) bool { return moved[e.name] })
}

// plan returns what an edit does to the disk as it is now.
func (m *reference) plan(e edit) (done edit, clean bool) {
	target := m.disk[e.name]
	switch {
	case e.from == "":
		merged, clean := mergeDocs(e.base, target, e.staged)
		return edit{e.name, "", target, merged}, clean
	case m.disk[e.from] == noFile:
		return edit{e.name, "", target, e.staged}, target == e.staged
	}
	merged, clean := mergeDocs(e.base, m.disk[e.from], e.staged)
	return edit{e.name, e.from, m.disk[e.from], merged}, clean && (target == noFile || target == merged)
}

// apply carries out the edits that do not conflict, as one snapshot. For an
// undo, undoes holds what each edit takes back.
func (m *reference) apply(edits []edit, undoes map[edit]*written) (applied, conflicts []string) {
	applied, conflicts = []string{}, []string{}
	var snapshot []*written
	for _, e := range edits {
		done, clean := m.plan(e)
		if !clean {
			conflicts = append(conflicts, e.name)
			continue
		}
		applied = append(applied, e.name)
		if done.from != "" && m.disk[e.name] != noFile {
			done = edit{name: done.from, base: done.base} // Only the source is left to remove.
		}
		if done.from != "" || done.base != done.staged {
			snapshot = append(snapshot, &written{edit: done, undoes: undoes[e]})
		}
		delete(m.disk, done.from)
		m.disk[done.name] = done.staged
		for w, undone := undoes[e], true; w != nil; w, undone = w.undoes, !undone {
			w.undone = undone
		}
		if undoes != nil {
			m.rebase(e.name)
		}
	}
	if snapshot != nil {
		m.history = append(m.history, snapshot)
	}
	return applied, conflicts
}

// rebase carries a staged edit over to what is now on disk, if the two merge.
func (m *reference) rebase(name string) {
	e, disk := m.staged[name], m.disk[name]
	if merged, clean := mergeDocs(e.base, disk, e.staged); clean && e.base != noFile && e.staged != noFile && disk != noFile {
		m.set(edit{name, e.from, disk, merged})
	}
}

func (e edit) reversed() edit {
	if e.base, e.staged = e.staged, e.base; e.from != "" {
		e.name, e.from = e.from, e.name
	}
	return e
}
