package listing

import (
	"slices"
	"strings"
)

// findings are what a walk keeps of one folder. Each folder comes almost in
// order, so sorting them one by one costs far less than sorting all paths.
type findings []finding

// finding is an entry, or a folder that was entered.
type finding struct {
	// key is the name, with a slash after that of a folder that was entered.
	key    string
	entry  Entry
	inside *findings
}

// appendTo adds the entries at every depth, in order of path.
func (all findings) appendTo(entries []Entry) []Entry {
	slices.SortFunc(all, func(a, b finding) int { return strings.Compare(a.key, b.key) })
	for _, f := range all {
		if f.inside == nil {
			entries = append(entries, f.entry)
		} else {
			entries = f.inside.appendTo(entries)
		}
	}
	return entries
}
