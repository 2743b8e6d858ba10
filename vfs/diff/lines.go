package diff

import (
	"strings"

	"tabkeel/vfs/text"
)

// Why versions of a file cannot be combined line by line.
const (
	whyBinary    = "The file changed on disk too, and it is not text."
	whyEncodings = "The file changed on disk too, and the two versions are in different encodings."
	whyOverlap   = "The same lines changed on disk."
)

// openSides returns the texts of versions, or why their lines cannot be mixed.
func openSides(versions ...[]byte) (sides []*text.Document, why string) {
	var legacy, unicode bool
	for _, data := range versions {
		side := text.OpenUnnamed(data)
		if marked := text.FormatOf(data); side.Undecoded && (text.IsBinary(data) || marked == text.UTF16LE || marked == text.UTF16BE) {
			return nil, whyBinary
		}
		legacy = legacy || side.Undecoded
		unicode = unicode || !side.Undecoded && (side.Format != text.UTF8 || !text.IsASCII(side.Text))
		sides = append(sides, side)
	}
	if legacy && unicode {
		return nil, whyEncodings
	}
	return sides, ""
}

// join stores parts of compared texts.
func join(parts []string, format text.Format, lineBreak string) []byte {
	joined := strings.Join(parts, "")
	if lineBreak != "\n" {
		joined = strings.ReplaceAll(text.WithLF(joined), "\n", lineBreak)
	}
	if format == text.UTF8 {
		return []byte(joined)
	}
	data, _ := format.Encode(joined) // openSides lets no legacy bytes meet another format.
	return data
}

// lineEnd is the end that all the lines of a compared text have, or "".
func lineEnd(compared string) string {
	if !strings.Contains(compared, "\n") {
		return ""
	}
	return map[string]string{"lf": "\n", "crlf": "\r\n"}[text.New(compared).LineEnds()]
}

// shown gives a line as a reviewer sees it.
func shown(line string) string {
	if bare, ended := strings.CutSuffix(line, "\n"); ended {
		line = strings.TrimSuffix(bare, "\r")
	}
	return strings.ToValidUTF8(line, "\uFFFD")
}

func allShown(lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = shown(line)
	}
	return out
}

// Merged is the outcome of a three-way merge.
type Merged struct {
	// Data has the staged side of each overlap. It is nil if the lines cannot be mixed.
	Data     []byte
	Overlaps []Overlap
	// Why is empty for a clean merge.
	Why string
}

// Merge joins what disk and staged each did to base. A side that converts
// the line ends or the encoding is taken to have changed only those.
func Merge(base, disk, staged []byte, yield func()) Merged {
	sides, why := openSides(base, disk, staged)
	if why != "" {
		return Merged{Why: why}
	}
	texts := []string{sides[0].Compared(), sides[1].Compared(), sides[2].Compared()}
	for _, s := range texts[1:] {
		if end := lineEnd(s); end != "" && end != lineEnd(texts[0]) && strings.Contains(texts[0], "\n") {
			for i, side := range sides {
				texts[i] = strings.ReplaceAll(side.Plain(), "\n", end)
			}
			break
		}
	}
	lines, conflicts := MergeTexts(texts[0], texts[1], texts[2], yield)
	format, lineBreak := sides[0].Format, sides[0].LineBreak()
	for _, i := range []int{2, 1} {
		if sides[i].Format != sides[0].Format {
			format = sides[i].Format
		}
		if sides[i].LineBreak() != sides[0].LineBreak() && strings.Contains(texts[i], "\n") {
			lineBreak = sides[i].LineBreak()
		}
	}
	m := Merged{Data: join(lines, format, lineBreak)}
	for _, c := range conflicts {
		m.Why = whyOverlap
		m.Overlaps = append(m.Overlaps, Overlap{c.Line, allShown(c.Base), allShown(c.Ours), allShown(c.Theirs)})
	}
	return m
}

// Pick returns before with the chosen ones of the hunks that lead to after, in the encoding of after if
// reencode is set. It reports false if the lines of the two cannot be mixed.
func Pick(before, after []byte, hunks []Hunk, chosen func(index int) bool, reencode bool) ([]byte, bool) {
	sides, why := openSides(before, after)
	if why != "" {
		return nil, false
	}
	var parts []string
	a, b := lineReader{rest: sides[0].Compared()}, lineReader{rest: sides[1].Compared()}
	for i, h := range hunks {
		if chosen(i) {
			oldStart, newStart := h.OldStart-min(1, h.OldLines), h.NewStart-min(1, h.NewLines)
			b.upTo(newStart)
			parts = append(parts, a.upTo(oldStart), b.upTo(newStart+h.NewLines))
			a.upTo(oldStart + h.OldLines)
		}
	}
	stored := sides[0]
	if reencode {
		stored = sides[1]
	}
	return join(append(parts, a.rest), stored.Format, stored.LineBreak()), true
}

// lineReader goes through a text without listing its lines.
type lineReader struct {
	rest string
	read int
}

// upTo returns what follows, until that many lines have been read in all.
func (r *lineReader) upTo(lines int) string {
	size := 0
	for line := range strings.Lines(r.rest) {
		if r.read == lines {
			break
		}
		size, r.read = size+len(line), r.read+1
	}
	part := r.rest[:size]
	r.rest = r.rest[size:]
	return part
}

// Overlap is a run of lines that changed both on disk and in a staged change. They have no line ends.
type Overlap struct {
	Line   int      `json:"line"`
	Base   []string `json:"base"`
	Disk   []string `json:"disk"`
	Staged []string `json:"staged"`
}
