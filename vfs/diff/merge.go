// Package diff compares two versions of a file line by line, and merges two edits of one.
package diff

import "slices"

// Conflict is a place that both sides changed, each in its own way.
type Conflict struct {
	// Line is where Ours starts in our text, counted from 1.
	Line               int
	Base, Ours, Theirs []string
}

func takeTheirs(c Conflict) []string { return c.Theirs }

// mergeLines merges what ours and theirs each did to base. Lines carry their ends.
// As in git, different changes conflict unless an unchanged line parts them.
// Where they conflict, merged holds what settle gives.
func mergeLines(base, ours, theirs []string, settle func(Conflict) []string, yield func()) (merged []string, conflicts []Conflict) {
	inOurs, inTheirs := kept(base, ours, yield), kept(base, theirs, yield)
	var b, o, t int // where the open stretch starts in each text
	for i := 0; i <= len(base); i++ {
		yield()
		oEnd, tEnd := len(ours), len(theirs)
		if i < len(base) {
			oEnd, tEnd = inOurs[i], inTheirs[i]
		}
		if oEnd == gone || tEnd == gone {
			continue
		}
		c := Conflict{Line: o + 1, Base: base[b:i:i], Ours: ours[o:oEnd:oEnd], Theirs: theirs[t:tEnd:tEnd]}
		switch {
		case slices.Equal(c.Theirs, c.Base):
			merged = append(merged, c.Ours...)
		case slices.Equal(c.Ours, c.Base), slices.Equal(c.Ours, c.Theirs):
			merged = append(merged, c.Theirs...)
		default:
			merged, conflicts = append(merged, settle(c)...), append(conflicts, c)
		}
		if i < len(base) {
			merged = append(merged, base[i])
		}
		b, o, t = i+1, oEnd+1, tEnd+1
	}
	return merged, conflicts
}
