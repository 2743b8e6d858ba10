package diff

import (
	"slices"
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
	var sides [2]*text.Document
	var notes []string
	for i, data := range [][]byte{before, after} {
		if text.IsBinary(data) {
			return Preview{Binary: true}, "", ""
		}
		if sides[i] = text.OpenUnnamed(data); sides[i].Undecoded {
			notes = []string{"The file is not UTF-8, so some characters are shown as \uFFFD."}
		}
	}
	old, now = sides[0].Compared(), sides[1].Compared()
	hunks, ok := shownHunks(old, now, yield)
	if !ok {
		return Preview{Note: TooMuchToShow}, "", ""
	}
	if len(before) > 0 && len(after) > 0 {
		if sides[0].Format != sides[1].Format && notes == nil {
			notes = append(notes, "The encoding changes from "+sides[0].Format.String()+" to "+sides[1].Format.String()+".")
		}
		if strings.Contains(old, "\n") && strings.Contains(now, "\n") &&
			(sides[0].LineBreak() != sides[1].LineBreak() || strings.Contains(old, "\r\n") != strings.Contains(now, "\r\n")) {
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
		sides, why := openSides(data)
		if why != "" {
			return nil
		}
		texts[i] = sides[0].Plain()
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
	edits := text.Edits(a, b, yield)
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
