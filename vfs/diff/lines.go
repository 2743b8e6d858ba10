package diff

import (
	"slices"
	"strings"
	"unicode"

	"tabkeel/vfs/text"
)

// Why versions of a file cannot be combined line by line.
const (
	whyBinary    = "The file changed on disk too, and it is not text."
	WhyLarge     = "The file changed on disk too, and it is over 64 MiB, too large to merge."
	whyEncodings = "The file changed on disk too, and the two versions are in different encodings."
	whyOverlap   = "The same lines changed on disk."
)

// side is one version of a text file.
type side struct {
	text   string
	format text.Format
	// legacy says that text holds the bytes of an unnamed encoding. All of
	// those that browsers know end a line with the byte 0x0A, and use it for nothing else.
	legacy bool
	// cr says that the LFs of text stand for the lone CRs that end the file's lines.
	cr bool
}

func newSide(s string, format text.Format, legacy bool) side {
	if text.EndsLinesWithCR(s) {
		return side{text.WithLF(s), format, legacy, true}
	}
	return side{s, format, legacy, false}
}

// decodeSides returns the texts of versions, or why their lines cannot be mixed.
func decodeSides(versions ...[]byte) (sides []side, why string) {
	for _, data := range versions {
		s, format, err := text.Decode(data)
		if err != nil {
			if format := text.FormatOf(data); text.IsBinary(data) || format == text.UTF16LE || format == text.UTF16BE {
				return nil, whyBinary
			}
			s = string(data)
		}
		sides = append(sides, newSide(s, format, err != nil))
	}
	isUnicode := func(s side) bool {
		return !s.legacy && (s.format != text.UTF8 || strings.ContainsFunc(s.text, func(r rune) bool { return r > unicode.MaxASCII }))
	}
	if slices.ContainsFunc(sides, func(s side) bool { return s.legacy }) && slices.ContainsFunc(sides, isUnicode) {
		return nil, whyEncodings
	}
	return sides, ""
}

// encode stores the parts of a text in the side's format.
func (s side) encode(parts []string) []byte {
	joined := strings.Join(parts, "")
	if s.cr {
		joined = strings.ReplaceAll(text.WithLF(joined), "\n", "\r")
	}
	if s.format == text.UTF8 {
		return []byte(joined)
	}
	data, _ := s.format.Encode(joined) // decodeSides lets no legacy bytes meet another format.
	return data
}

// lineEnd is the end that all the side's lines have, or "".
func (s side) lineEnd() string {
	switch {
	case !strings.Contains(s.text, "\n"):
		return ""
	case !strings.Contains(s.text, "\r\n"):
		return "\n"
	case strings.Count(s.text, "\r\n") == strings.Count(s.text, "\n"):
		return "\r\n"
	}
	return ""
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
	sides, why := decodeSides(base, disk, staged)
	if why != "" {
		return Merged{Why: why}
	}
	baseEnd := sides[0].lineEnd()
	for _, s := range sides[1:] {
		if end := s.lineEnd(); end != "" && end != baseEnd && strings.Contains(sides[0].text, "\n") {
			for i := range sides {
				sides[i].text = strings.ReplaceAll(strings.ReplaceAll(sides[i].text, "\r\n", "\n"), "\n", end)
			}
			break
		}
	}
	lines, conflicts := MergeTexts(sides[0].text, sides[1].text, sides[2].text, yield)
	stored := sides[0]
	for _, s := range []side{sides[2], sides[1]} {
		if s.format != sides[0].format {
			stored.format = s.format
		}
		if s.cr != sides[0].cr && strings.Contains(s.text, "\n") {
			stored.cr = s.cr
		}
	}
	m := Merged{Data: stored.encode(lines)}
	for _, c := range conflicts {
		m.Why = whyOverlap
		m.Overlaps = append(m.Overlaps, Overlap{c.Line, allShown(c.Base), allShown(c.Ours), allShown(c.Theirs)})
	}
	return m
}

// Pick returns before with the chosen ones of the hunks that lead to after, in the encoding of after if
// reencode is set. It reports false if the lines of the two cannot be mixed.
func Pick(before, after []byte, hunks []Hunk, chosen func(index int) bool, reencode bool) ([]byte, bool) {
	sides, why := decodeSides(before, after)
	if why != "" {
		return nil, false
	}
	var parts []string
	a, b := lineReader{rest: sides[0].text}, lineReader{rest: sides[1].text}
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
	return stored.encode(append(parts, a.rest)), true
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
