package diff

import (
	"slices"
	"strings"
)

// MergeTexts is mergeLines for whole texts. It compares lines only near the edits, and
// returns the result in parts to be joined, with their side of each conflict.
func MergeTexts(base, ours, theirs string, yield func()) (parts []string, conflicts []Conflict) {
	return usualScale().merge([3]string{base, ours, theirs}, takeTheirs, yield)
}

// untouched is whole lines that neither side changed, by their offset in base, ours and theirs.
type untouched struct {
	at   [3]int
	size int
}

func (u untouched) end(text int) int { return u.at[text] + u.size }

func (s scale) merge(texts [3]string, settle func(Conflict) []string, yield func()) (parts []string, conflicts []Conflict) {
	all := append(s.untouched(texts, yield), untouched{at: [3]int{len(texts[0]), len(texts[1]), len(texts[2])}})
	var done, previous untouched
	counted, linesBefore := 0, 0
	for n, next := range all {
		before := previous
		if previous = next; n+1 < len(all) && s.repeats(texts, before, next, all[n+1]) {
			continue
		}
		var lines [3][]string
		for i, text := range texts {
			lines[i] = slices.Collect(strings.Lines(text[done.end(i):next.at[i]]))
		}
		merged, found := mergeLines(lines[0], lines[1], lines[2], settle, yield)
		if len(found) > 0 {
			counted, linesBefore = done.end(1), linesBefore+strings.Count(texts[1][counted:done.end(1)], "\n")
		}
		for _, c := range found {
			c.Line += linesBefore
			conflicts = append(conflicts, c)
		}
		parts, done = append(append(parts, merged...), texts[0][next.at[0]:next.end(0)]), next
	}
	return parts, conflicts
}

func (s scale) untouched(texts [3]string, yield func()) (found []untouched) {
	ours, theirs := s.shared(texts[0], texts[1], yield), s.shared(texts[0], texts[2], yield)
	for len(ours) > 0 && len(theirs) > 0 {
		o, t := ours[0], theirs[0]
		if from, to := max(o.a, t.a), min(o.a+o.size, t.a+t.size); from < to {
			found = append(found, untouched{[3]int{from, o.b + from - o.a, t.b + from - t.a}, to - from})
		}
		if o.a+o.size < t.a+t.size {
			ours = ours[1:]
		} else {
			theirs = theirs[1:]
		}
	}
	return found
}

// repeats reports lines that do not part the edits before them from those after.
// Among lines that repeat, an edit could as well have been made further on, by
// any multiple of its own size.
func (s scale) repeats(texts [3]string, before, u, after untouched) bool {
	reach, atStart, atEnd := 0, true, true
	for i, text := range texts {
		reach = max(reach, u.at[i]-before.end(i), after.at[i]-u.end(i))
		atStart, atEnd = atStart && u.at[i] == 0, atEnd && u.end(i) == len(text)
	}
	if atStart || atEnd {
		return false
	}
	for i, text := range texts {
		at, end := u.at[i], u.at[i]+min(u.size, s.probe)
		if strings.Contains(text[max(0, at-reach):end-1], text[at:end]) || strings.Contains(text[at+1:min(len(text), end+reach)], text[at:end]) {
			return true
		}
	}
	return false
}
