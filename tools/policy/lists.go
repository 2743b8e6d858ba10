package policy

import (
	"slices"
	"strings"
)

// mostAlternatives bounds what a few pairs of braces can be written out to.
const mostAlternatives = 256

// listed takes a field apart at the commas, semicolons, bars and line ends that stand outside
// brackets. A name may hold a space, so spaces part only patterns, as in "*.ts .env".
func listed(field string) (items []string) {
	add := func(item string) {
		words := strings.Fields(item)
		if len(words) < 2 || strings.ContainsAny(item, "{[(") || slices.ContainsFunc(words, func(word string) bool { return word[0] != '.' && !strings.Contains(word, "*") }) {
			words = []string{item}
		}
		for _, word := range words {
			if word = strings.Trim(strings.TrimSpace(word), "\"'`"); word != "" {
				items = append(items, word)
			}
		}
	}
	// A list may have been pasted as JSON.
	if field = strings.TrimSpace(field); strings.HasPrefix(field, `["`) && strings.HasSuffix(field, `"]`) {
		field = field[1 : len(field)-1]
	}
	depth, start := 0, 0
	for i, c := range field {
		switch {
		case strings.ContainsRune("{[(", c):
			depth++
		case strings.ContainsRune("}])", c):
			depth = max(depth-1, 0)
		case depth == 0 && strings.ContainsRune(",;|\n，、；", c):
			add(field[start:i])
			start = i + len(string(c))
		}
	}
	add(field[start:])
	return items
}

// alternatives writes out the braces of a pattern. One with too many stays as it is.
func alternatives(pattern string) []string {
	var done []string
	for open := []string{pattern}; len(open) > 0; open = open[1:] {
		before, after, closed := strings.Cut(open[0], "}")
		start := strings.LastIndexByte(before, '{')
		if !closed || start < 0 {
			if !slices.Contains(done, open[0]) {
				done = append(done, open[0])
			}
			continue
		}
		for choice := range strings.SplitSeq(before[start+1:], ",") {
			open = append(open, before[:start]+strings.TrimSpace(choice)+after)
		}
		if len(done)+len(open) > mostAlternatives {
			return []string{pattern}
		}
	}
	return done
}

// names is for a field whose items hold no space.
func names(field string) (found []string) {
	for _, item := range listed(field) {
		for _, alternative := range alternatives(item) {
			found = append(found, strings.Fields(alternative)...)
		}
	}
	return found
}
