package diff

import (
	"slices"
	"strings"
)

// The lines around the two sides of a conflict in a merge by hand.
const (
	opensMine    = "<<<<<<< mine"
	partsSides   = "======="
	closesAgents = ">>>>>>> agent"
)

// WithMarkers gives the text to merge by hand: every edit of both sides, with markers
// where they meet and differ. The three texts end their lines with LF.
func WithMarkers(base, disk, staged string, yield func()) string {
	// The final newline is merged apart, so that a marker always has a line of its own.
	ends := func(text string) bool { return strings.HasSuffix(text, "\n") }
	texts := [3]string{base, disk, staged}
	for i, text := range texts {
		if text != "" && !ends(text) {
			texts[i] += "\n"
		}
	}
	parts, _ := usualScale().merge(texts, func(c Conflict) []string {
		return slices.Concat([]string{opensMine + "\n"}, c.Ours, []string{partsSides + "\n"}, c.Theirs, []string{closesAgents + "\n"})
	}, yield)
	merged, ended := strings.Join(parts, ""), ends(disk)
	if ended == ends(base) {
		ended = ends(staged)
	}
	if !ended {
		return strings.TrimSuffix(merged, "\n")
	}
	return merged
}

// HasMarkers reports whether a merge by hand has a conflict left. A line of equals signs alone is none: it may underline a heading.
func HasMarkers(text string) bool {
	for line := range strings.SplitSeq(text, "\n") {
		if line == opensMine || line == closesAgents {
			return true
		}
	}
	return false
}
