package editing

import (
	"slices"
	"strings"

	"tabkeel/vfs/diff"
	"tabkeel/vfs/text"
)

// Typed brings a caller's text to the form of Text. A file whose lines end with
// CR CR LF has CRLF even there, and must keep it.
func (d *Document) Typed(s string) string {
	if strings.Contains(d.Text, "\r\n") {
		return s
	}
	return strings.ReplaceAll(s, "\r\n", "\n")
}

// LineEnd is "lf", "crlf", or "mixed" for anything else.
func (d *Document) LineEnd() string {
	switch crlf := strings.Count(d.stored, "\r\n"); {
	case d.stored == d.Text:
		return "lf"
	case crlf == strings.Count(d.Text, "\n"):
		return "crlf"
	}
	return "mixed"
}

// Merge joins what the file and edited each did to base, unless they overlap.
func (d *Document) Merge(base, edited string, yield func()) (merged string, clean bool) {
	joined, conflicts := diff.MergeTexts(base, d.Text, edited, yield)
	return strings.Join(joined, ""), len(conflicts) == 0
}

// endsOf lists the end of each line that has one.
func endsOf(s string) (ends []string) {
	if text.EndsLinesWithCR(s) {
		return slices.Repeat([]string{"\r"}, strings.Count(s, "\r"))
	}
	for line := range strings.Lines(s) {
		if strings.HasSuffix(line, "\r\n") {
			ends = append(ends, "\r\n")
		} else if strings.HasSuffix(line, "\n") {
			ends = append(ends, "\n")
		}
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
	origins := originsOf(text.WithLF(stored), edited, yield)
	var out strings.Builder
	i := 0
	for line := range strings.Lines(edited) {
		bare, ended := strings.CutSuffix(line, "\n")
		out.WriteString(bare)
		end := ends[min(origins[i], len(ends)-1)]
		if strings.HasSuffix(bare, "\r") {
			end = "\r\n" // CR and then LF would be read as one line end.
		}
		if ended {
			out.WriteString(end)
		}
		i++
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
	for _, h := range diff.Hunks(before, after, yield) {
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
