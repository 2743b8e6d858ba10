package splice

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// LineEnds names the line ends of s: "lf", "crlf", "cr" or "mixed".
func LineEnds(s string) string {
	switch crlf := strings.Count(s, "\r\n"); {
	case LineBreak(s) == "\r":
		return "cr"
	case crlf == 0:
		return "lf"
	case crlf == strings.Count(s, "\n"):
		return "crlf"
	}
	return "mixed"
}

// endAt returns the line end at an offset. A last line that has none takes that
// of the line before it.
func (t *Text) endAt(offset int) string {
	if offset < len(t.Plain) {
		return t.slice(offset, offset+1)
	}
	return t.lastEnd
}

// rewrite writes a change's new text. A line that stays keeps its end, a changed
// line takes the end of the one it replaces, and an added line its neighbour's.
func (t *Text) rewrite(out *strings.Builder, change Change, end string) {
	if LineEnds(t.slice(change.Start, change.End)) != "mixed" {
		out.WriteString(strings.ReplaceAll(change.With, "\n", end))
		return
	}
	done := change.Start
	for _, edit := range udiff.Lines(t.Plain[change.Start:change.End], change.With) {
		at, stop := change.Start+edit.Start, change.Start+edit.End
		out.WriteString(t.slice(done, at))
		if at > done {
			end = t.endAt(at - 1)
		}
		for line := range strings.Lines(edit.New) {
			if at < stop {
				at = t.nextLineEnd(at)
				end = t.endAt(at)
				at++
			}
			out.WriteString(strings.Replace(line, "\n", end, 1))
		}
		done = stop
	}
	out.WriteString(t.slice(done, change.End))
}
