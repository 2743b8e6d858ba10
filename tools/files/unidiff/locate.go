package unidiff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tabkeel/tools/files/near"
)

func (t *target) locate(hunk Hunk) (int, error) {
	var old []string
	atEnd := false
	for _, line := range hunk.Lines {
		atEnd = atEnd || line.Last
		if line.Op != '+' {
			old = append(old, line.content())
		}
	}
	if len(old) == 0 {
		return t.locateInsertion(hunk)
	}
	fits := func(at int) bool {
		end := at + len(old)
		return at >= 0 && end <= len(t.lines) && (!atEnd || end == len(t.lines)) && slices.Equal(t.lines[at:end], old)
	}
	stated := hunk.Start - 1
	var found []int
	switch {
	case hunk.Start > 0 && fits(stated+t.drift):
		found = []int{stated + t.drift}
	case fits(stated):
		found = []int{stated}
	case atEnd && fits(len(t.lines)-len(old)):
		found = []int{len(t.lines) - len(old)}
	case !atEnd:
		found = t.search(old)
	}
	switch {
	case len(found) == 0:
		near := near.Closest(t.joined[1:], strings.Join(old, "\n")+"\n", t.yield)
		if atEnd {
			near = `Its "\ No newline" puts it at the end. ` + near
		}
		return 0, errors.New(strings.TrimSpace("does not match the file. " + near))
	case len(found) > 1:
		for i := range found {
			found[i]++
		}
		return 0, errors.New("is not at the line that its header names, and fits at " + near.ListLines(found))
	}
	if hunk.Start > 0 {
		t.drift = found[0] - stated
	}
	t.next = found[0] + len(old)
	return found[0], nil
}

// locateInsertion places a hunk without context, which only its number can do.
func (t *target) locateInsertion(hunk Hunk) (int, error) {
	if len(t.lines) == 0 {
		return 0, nil
	}
	if at := hunk.Start + t.drift; hunk.Start >= 0 && at >= 0 && at <= len(t.lines) {
		return at, nil
	}
	return 0, fmt.Errorf("has no context, and its header names none of the file's %d lines", len(t.lines))
}

// search returns places that hold old: those after the last hunk, if there are any.
func (t *target) search(old []string) []int {
	const enough = 11
	part := "\n" + strings.Join(old, "\n") + "\n"
	var before, after []int
	for at, line := 0, 0; len(t.lines) > 0 && len(after) < enough; at, line = at+1, line+1 {
		i := strings.Index(t.joined[at:], part)
		if i < 0 {
			break
		}
		t.yield()
		line += strings.Count(t.joined[at:at+i], "\n")
		at += i
		if line >= t.next {
			after = append(after, line)
		} else {
			before = append(before, line)
		}
	}
	if len(after) > 0 {
		return after
	}
	return before
}
