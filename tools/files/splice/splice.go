// Package splice finds and replaces parts of a text whatever its line ends, and
// leaves every other byte as it was.
package splice

import (
	"errors"
	"slices"
	"strings"

	"tabkeel/vfs/text"
)

// ErrTooLong reports a result past the caller's limit.
var ErrTooLong = errors.New("the result is too long")

// Text is a text seen with LF line ends. All offsets are into Plain.
type Text struct {
	// Plain is the text with every line end written as LF.
	Plain    string
	original string
	// crlf holds the offset in Plain of each LF that stands for CRLF.
	crlf []int
	// bareCR says that lines end with CR alone. Beside any LF, a lone CR is data.
	bareCR bool
	// lastEnd is the last line end, or LF if there is none.
	lastEnd string
}

// Change replaces Plain[Start:End].
type Change struct {
	Start, End int
	// With has LF line ends.
	With string
}

// New prepares s for matching.
func New(s string) *Text {
	t := &Text{original: s, bareCR: LineBreak(s) == "\r", lastEnd: "\n"}
	t.Plain = t.Normalize(s)
	for at := 0; len(t.Plain)+len(t.crlf) < len(s); at += 2 {
		at += strings.Index(s[at:], "\r\n")
		t.crlf = append(t.crlf, at-len(t.crlf))
	}
	if last := strings.LastIndexByte(t.Plain, '\n'); last >= 0 {
		t.lastEnd = t.endAt(last)
	}
	return t
}

// LineBreak returns the last character of the line ends of s.
func LineBreak(s string) string {
	if text.EndsLinesWithCR(s) {
		return "\r"
	}
	return "\n"
}

// Normalize writes the line ends of s as Plain has them.
func (t *Text) Normalize(s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	if t.bareCR {
		s = strings.ReplaceAll(s, "\r", "\n")
	}
	return s
}

// Find returns where the normalized, non-empty part starts, without overlaps.
func (t *Text) Find(part string) []int {
	var starts []int
	for at := 0; part != ""; at += len(part) {
		i := strings.Index(t.Plain[at:], part)
		if i < 0 {
			break
		}
		at += i
		starts = append(starts, at)
	}
	return starts
}

// Lines turns ascending offsets into line numbers.
func (t *Text) Lines(offsets ...int) []int {
	lines := make([]int, len(offsets))
	line, from := 1, 0
	for i, offset := range offsets {
		line += strings.Count(t.Plain[from:offset], "\n")
		lines[i], from = line, offset
	}
	return lines
}

// Apply makes ascending changes that do not overlap, and returns the text with
// its own line ends. It gives up once that is sure to pass limit bytes.
func (t *Text) Apply(changes []Change, limit int) (string, error) {
	size := len(t.Plain)
	for _, change := range changes {
		size += len(change.With) - (change.End - change.Start)
	}
	if size > limit {
		return "", ErrTooLong
	}
	var out strings.Builder
	out.Grow(size + len(t.crlf))
	done, lineEnd := 0, -1
	for _, change := range changes {
		out.WriteString(t.slice(done, change.Start))
		if lineEnd < change.Start {
			lineEnd = t.nextLineEnd(change.Start)
		}
		t.rewrite(&out, change, t.endAt(lineEnd))
		done = change.End
	}
	out.WriteString(t.slice(done, len(t.Plain)))
	return out.String(), nil
}

// Rewrite returns s with the line ends of the text that it replaces. Where that
// had none, s keeps its own.
func (t *Text) Rewrite(s string) string {
	if !strings.Contains(t.Plain, "\n") {
		return s
	}
	var out strings.Builder
	t.rewrite(&out, Change{End: len(t.Plain), With: t.Normalize(s)}, t.endAt(t.nextLineEnd(0)))
	return out.String()
}

// slice returns the original of Plain[start:end].
func (t *Text) slice(start, end int) string {
	before, _ := slices.BinarySearch(t.crlf, start)
	within, _ := slices.BinarySearch(t.crlf, end)
	return t.original[start+before : end+within]
}

func (t *Text) nextLineEnd(from int) int {
	if i := strings.IndexByte(t.Plain[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(t.Plain)
}
