package editing

import (
	"slices"
	"strings"

	"tabkeel/vfs"
	"tabkeel/vfs/merge"
)

// WithLF ends every line with LF. As in editors, a lone CR ends a line too.
func WithLF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// LineEnd is "lf", "crlf", or "mixed" for anything else.
func (d *Document) LineEnd() string {
	switch crlf := strings.Count(d.stored, "\r\n"); {
	case !strings.Contains(d.stored, "\r"):
		return "lf"
	case crlf == strings.Count(d.Text, "\n"):
		return "crlf"
	}
	return "mixed"
}

// Merge joins what the file and edited each did to base, unless they overlap.
func (d *Document) Merge(base, edited string, yield func()) (merged string, clean bool) {
	lines := func(s string) []string { return slices.Collect(strings.Lines(s)) }
	joined, conflicts := merge.Yielding(lines(base), lines(d.Text), lines(edited), yield)
	return strings.Join(joined, ""), len(conflicts) == 0
}

// endsOf lists the end of each line that has one.
func endsOf(s string) (ends []string) {
	for at := strings.IndexAny(s, "\r\n"); at >= 0; at = strings.IndexAny(s, "\r\n") {
		size := 1
		if strings.HasPrefix(s[at:], "\r\n") {
			size = 2
		}
		ends, s = append(ends, s[at:at+size]), s[at+size:]
	}
	return ends
}

// withEnds gives edited, whose lines end with LF, the line ends of stored. A
// changed line takes the end of the one it replaces, and a new line that of the one above.
func withEnds(stored, edited string, yield func()) string {
	ends := endsOf(stored)
	if len(ends) == 0 {
		return edited
	}
	if !slices.ContainsFunc(ends, func(end string) bool { return end != ends[0] }) {
		return strings.ReplaceAll(edited, "\n", ends[0])
	}
	origins := originsOf(WithLF(stored), edited, yield)
	var out strings.Builder
	i, last := 0, ""
	for line := range strings.Lines(edited) {
		bare, ended := strings.CutSuffix(line, "\n")
		out.WriteString(bare)
		end := ends[min(origins[i], len(ends)-1)]
		if last == "\r" && bare == "" && end == "\n" {
			end = "\r\n" // CR and then LF would be read as one line end.
		}
		if ended {
			out.WriteString(end)
		}
		i, last = i+1, end
	}
	return out.String()
}

// originsOf gives for each line of after the line of before that it is, replaces or follows.
func originsOf(before, after string, yield func()) (origins []int) {
	old := 0
	keep := func(until int) {
		for ; old < until; old++ {
			origins = append(origins, old)
		}
	}
	for _, h := range vfs.Diff(before, after, yield) {
		keep(h.OldStart - min(1, h.OldLines))
		removed := 0
		for _, line := range h.Lines {
			switch line[0] {
			case '-':
				old, removed = old+1, removed+1
			case '+':
				origins = append(origins, max(0, old-max(1, removed)))
				removed = max(0, removed-1)
			default:
				keep(old + 1)
				removed = 0
			}
		}
	}
	keep(strings.Count(before, "\n") + 1)
	return origins
}
