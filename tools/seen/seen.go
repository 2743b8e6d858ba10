// Package seen remembers which versions of files, and which of their lines, a
// model has been shown, so that it replaces no text that it does not know.
package seen

import (
	"slices"
	"sync"

	"tabkeel/vfs"
)

// Place is a spot in a text, counted from 1. The zero Place is its end.
type Place struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Start is where a text begins.
var Start = Place{1, 1}

func (p Place) before(other Place) bool {
	return p != other && (other == Place{} || p != Place{} && (p.Line < other.Line || p.Line == other.Line && p.Column < other.Column))
}

// Sighting is what one call let a model know of one path.
type Sighting struct {
	Path string `json:"path"`
	// Version names the file's bytes. Without it, nothing is at or under the path.
	Version string `json:"version,omitempty"`
	// From and Until bound the text that the model knows. Without From it knows
	// the whole, provided that it knew the whole of Was, which it changed into this.
	From  Place  `json:"from,omitzero"`
	Until Place  `json:"until,omitzero"`
	Was   string `json:"was,omitempty"`
	// Created says that the model made the file.
	Created bool `json:"created,omitempty"`
	// Shown says that the knowledge is in the call's result, and not in the model's own words.
	Shown bool `json:"shown,omitempty"`
}

// Memory is a model's sightings as one call finds and extends them. A nil Memory
// belongs to a caller that is no model: it notes nothing and objects to nothing.
type Memory struct {
	earlier func() (known, unread []Sighting)

	mu    sync.Mutex
	fresh []Sighting
}

// New returns the memory for one call. earlier lists, oldest first, what the model
// knew when it made the call, and what results that it has yet to read will show it.
func New(earlier func() (known, unread []Sighting)) *Memory {
	return &Memory{earlier: sync.OnceValues(earlier)}
}

func (m *Memory) add(s Sighting) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fresh = append(m.fresh, s)
}

// Fresh returns what this call has added. If its result was cut, that has shown nothing for sure.
func (m *Memory) Fresh(cut bool) []Sighting {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.fresh), func(s Sighting) bool { return cut && s.Shown })
}

// Show notes that the result holds a file's text from one place until another.
func (m *Memory) Show(path vfs.Path, data []byte, from, until Place) {
	if m != nil {
		m.add(Sighting{Path: path.String(), Version: vfs.Hash(data), From: from, Until: until, Shown: true})
	}
}

// ShowAbsent notes that the result says that there is no file at path.
func (m *Memory) ShowAbsent(path vfs.Path) {
	if m != nil {
		m.add(Sighting{Path: path.String(), Shown: true})
	}
}

// Wrote notes a file whose whole text is the model's own.
func (m *Memory) Wrote(path vfs.Path, data []byte, created bool) {
	if m != nil {
		m.add(Sighting{Path: path.String(), Version: vfs.Hash(data), From: Start, Created: created})
	}
}

// Follow carries the model's knowledge over a change that it asked for.
func (m *Memory) Follow(edit vfs.Edit) {
	switch {
	case m == nil:
	case edit.Delete:
		m.add(Sighting{Path: edit.Path.String()})
	case edit.Before == nil || edit.Rewrite:
	case len(edit.Before) == 0:
		m.Wrote(edit.Path, edit.Data, false)
	default:
		known, unread := m.earlier()
		if len(known)+len(unread) == 0 {
			return
		}
		was := vfs.Hash(edit.Before)
		if of := func(s Sighting) bool { return s.Version == was }; slices.ContainsFunc(known, of) || slices.ContainsFunc(unread, of) {
			m.add(Sighting{Path: edit.Path.String(), Version: vfs.Hash(edit.Data), Was: was})
		}
	}
}
