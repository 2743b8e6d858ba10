package diff

import (
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"tabkeel/vfs/text"
)

const (
	contextLines = 3
	// MaxShown is the most text that one change may remove, and the most that it may add, to be shown.
	MaxShown      = 16 << 20
	TooMuchToShow = "The change removes or adds over 16 MiB, too much to show line by line."
)

// Hunk is a run of changed lines with their context, numbered as in a unified diff.
type Hunk struct {
	OldStart int `json:"oldStart"`
	OldLines int `json:"oldLines"`
	NewStart int `json:"newStart"`
	NewLines int `json:"newLines"`
	// Lines start with " ", "-" or "+" and have no line ends.
	Lines []string `json:"lines"`
}

// Preview is what a reviewer sees of the difference between two versions.
type Preview struct {
	Binary bool
	Hunks  []Hunk
	// Note says what the hunks cannot show.
	Note string
	// Unended numbers the last line of the old and of the new text, if it has no line end.
	Unended [2]int
}

// Compare previews the change from before to after. It also returns the two texts, if it has compared their lines.
func Compare(before, after []byte, yield func()) (p Preview, old, now string) {
	var sides [2]side
	var notes []string
	for i, data := range [][]byte{before, after} {
		if text.IsBinary(data) {
			return Preview{Binary: true}, "", ""
		}
		s, format, err := text.Decode(data)
		if err != nil {
			s, notes = string(data), []string{"The file is not UTF-8, so some characters are shown as \uFFFD."}
		}
		sides[i] = newSide(s, format, err != nil)
	}
	old, now = sides[0].text, sides[1].text
	hunks, ok := shownHunks(old, now, yield)
	if !ok {
		return Preview{Note: TooMuchToShow}, "", ""
	}
	if len(before) > 0 && len(after) > 0 {
		if sides[0].format != sides[1].format && notes == nil {
			notes = append(notes, "The encoding changes from "+sides[0].format.String()+" to "+sides[1].format.String()+".")
		}
		if strings.Contains(old, "\n") && strings.Contains(now, "\n") &&
			(sides[0].cr != sides[1].cr || strings.Contains(old, "\r\n") != strings.Contains(now, "\r\n")) {
			notes = append(notes, "The line ends change.")
		}
		if strings.HasSuffix(old, "\n") != strings.HasSuffix(now, "\n") {
			notes = append(notes, "The final newline is added or removed.")
		}
	}
	p = Preview{Hunks: hunks, Note: strings.Join(notes, " ")}
	for i, s := range []string{old, now} {
		if s != "" && !strings.HasSuffix(s, "\n") {
			p.Unended[i] = strings.Count(s, "\n") + 1
		}
	}
	return p, old, now
}

// Wording returns the hunks between two versions whatever their encodings and line ends, or none if one is not text.
func Wording(before, after []byte, yield func()) []Hunk {
	var texts [2]string
	for i, data := range [...][]byte{before, after} {
		sides, why := decodeSides(data)
		if why != "" {
			return nil
		}
		texts[i] = strings.ReplaceAll(sides[0].text, "\r\n", "\n")
	}
	hunks, _ := shownHunks(texts[0], texts[1], yield)
	return hunks
}

// Hunks compares two texts line by line, and calls yield often.
func Hunks(before, after string, yield func()) (hunks []Hunk) {
	for _, piece := range Pieces(before, after, yield) {
		hunks = append(hunks, diffPiece(piece, yield)...)
	}
	return hunks
}

// shownHunks is Hunks for a reviewer. It gives up on a difference that no screen could take.
func shownHunks(before, after string, yield func()) (hunks []Hunk, ok bool) {
	size := 0
	for _, piece := range Pieces(before, after, yield) {
		if max(len(piece.A), len(piece.B)) > MaxShown {
			return nil, false
		}
		for _, h := range diffPiece(piece, yield) {
			for _, line := range h.Lines {
				size += len(line)
			}
			hunks = append(hunks, h)
		}
		if size > 2*MaxShown {
			return nil, false
		}
	}
	return hunks, true
}

func diffPiece(piece Piece, yield func()) []Hunk {
	a, b := slices.Collect(strings.Lines(piece.A)), slices.Collect(strings.Lines(piece.B))
	var edits []lcs.Diff
	i, j := 0, 0
	for _, anchor := range append(anchors(a, b, yield), [2]int{len(a), len(b)}) {
		yield()
		switch oldLines, newLines := a[i:anchor[0]], b[j:anchor[1]]; {
		case slices.Equal(oldLines, newLines):
		case len(oldLines) == 0 || len(newLines) == 0:
			edits = append(edits, lcs.Diff{Start: i, End: anchor[0], ReplStart: j, ReplEnd: anchor[1]})
		default:
			for _, d := range lcs.DiffLines(oldLines, newLines) {
				edits = append(edits, lcs.Diff{Start: i + d.Start, End: i + d.End, ReplStart: j + d.ReplStart, ReplEnd: j + d.ReplEnd})
			}
		}
		i, j = anchor[0]+1, anchor[1]+1
	}
	var hunks []Hunk
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && edits[n].Start-edits[n-1].End <= 2*contextLines {
			n++
		}
		h := hunk(a, b, edits[:n], yield)
		h.OldStart, h.NewStart = h.OldStart+piece.LinesA, h.NewStart+piece.LinesB
		hunks, edits = append(hunks, h), edits[n:]
	}
	return hunks
}

// anchors pairs the lines that occur once on each side, and keeps the longest
// run that is in order on both. lcs bounds its time by giving up after about
// a hundred edits, so it is only asked about the gaps between anchors.
func anchors(a, b []string, yield func()) [][2]int {
	type sighting struct{ inA, inB, at int }
	seen := make(map[string]sighting, len(a))
	for i, line := range a {
		yield()
		seen[line] = sighting{inA: seen[line].inA + 1, at: i}
	}
	for _, line := range b {
		yield()
		if s, ok := seen[line]; ok {
			s.inB++
			seen[line] = s
		}
	}
	type link struct {
		pair     [2]int
		previous *link
	}
	var tails []*link // tails[n] ends the best run of n+1 pairs
	for j, line := range b {
		yield()
		if s := seen[line]; s.inA == 1 && s.inB == 1 {
			n := sort.Search(len(tails), func(n int) bool { return tails[n].pair[0] > s.at })
			l := &link{pair: [2]int{s.at, j}}
			if n > 0 {
				l.previous = tails[n-1]
			}
			if n == len(tails) {
				tails = append(tails, nil)
			}
			tails[n] = l
		}
	}
	pairs := make([][2]int, len(tails))
	for n := len(tails) - 1; n >= 0; n-- {
		pairs[n] = tails[n].pair
		if n > 0 {
			tails[n-1] = tails[n].previous
		}
	}
	return pairs
}

// hunk joins edits that lie close together.
func hunk(a, b []string, edits []lcs.Diff, yield func()) Hunk {
	first, last := edits[0], edits[len(edits)-1]
	lead, trail := min(contextLines, first.Start), min(contextLines, len(a)-last.End)
	h := Hunk{
		OldStart: first.Start - lead, OldLines: lead + last.End - first.Start + trail,
		NewStart: first.ReplStart - lead, NewLines: lead + last.ReplEnd - first.ReplStart + trail,
	}
	emit := func(mark string, lines []string) {
		for _, line := range lines {
			yield()
			h.Lines = append(h.Lines, mark+shown(line))
		}
	}
	at := h.OldStart
	for _, e := range edits {
		emit(" ", a[at:e.Start])
		emit("-", a[e.Start:e.End])
		emit("+", b[e.ReplStart:e.ReplEnd])
		at = e.End
	}
	emit(" ", a[at:at+trail])
	// An empty side is numbered by the line before it.
	h.OldStart += min(1, h.OldLines)
	h.NewStart += min(1, h.NewLines)
	return h
}
