package vfs

import (
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"tabkeel/vfs/flags"
	"tabkeel/vfs/merge"
	"tabkeel/vfs/text"
)

const (
	contextLines = 3
	// maxShown is the most text that one change may remove, and the most that it may add, to be shown.
	maxShown      = 16 << 20
	tooMuchToShow = "The change removes or adds over 16 MiB, too much to show line by line."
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

// preview is what the reviewer sees of the difference between two versions.
type preview struct {
	binary  bool
	hunks   []Hunk
	note    string
	flags   []string
	unended [2]int
}

func (f *FS) preview(store blobs, before, after version) (preview, error) {
	if before.Hash == after.Hash {
		return preview{}, nil
	}
	if max(before.Size-after.Size, after.Size-before.Size) > maxShown {
		return preview{note: tooMuchToShow}, nil
	}
	var sides [2]side
	var notes []string
	for i, v := range []version{before, after} {
		data, err := store.read(v)
		if err != nil {
			return preview{}, err
		}
		if text.IsBinary(data) {
			return preview{binary: true}, nil
		}
		s, format, err := text.Decode(data)
		if err != nil {
			s, notes = string(data), []string{"The file is not UTF-8, so some characters are shown as \uFFFD."}
		}
		sides[i] = newSide(s, format, err != nil)
	}
	old, now := sides[0].text, sides[1].text
	hunks, ok := shownHunks(old, now, f.config.Yield)
	if !ok {
		return preview{note: tooMuchToShow}, nil
	}
	if before.Size > 0 && after.Size > 0 {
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
	p := preview{hunks: hunks, note: strings.Join(notes, " "), flags: flags.Placeholders(old, now)}
	p.flags = append(p.flags, commandFlags(p.hunks, f.config.Yield)...)
	for i, s := range []string{old, now} {
		if s != "" && !strings.HasSuffix(s, "\n") {
			p.unended[i] = strings.Count(s, "\n") + 1
		}
	}
	return p, nil
}

// commandFlags names the dangerous commands that hunks add or alter.
func commandFlags(hunks []Hunk, yield func()) (found []string) {
	for _, h := range hunks {
		command, added := []string{}, false
		for i, line := range h.Lines {
			yield()
			if line[0] != '-' {
				command, added = append(command, line[1:]), added || line[0] == '+'
			}
			// A command may go on over several lines, of which only one is new.
			if (line[0] == '-' || strings.HasSuffix(line, `\`)) && i < len(h.Lines)-1 {
				continue
			}
			if added {
				for _, effect := range flags.Commands(strings.Join(command, "\n")) {
					if flag := "Adds a command that " + effect + "."; !slices.Contains(found, flag) {
						found = append(found, flag)
					}
				}
			}
			command, added = command[:0], false
		}
	}
	return found
}

// Diff compares two texts line by line, and calls yield often.
func Diff(before, after string, yield func()) (hunks []Hunk) {
	for _, piece := range merge.Pieces(before, after, yield) {
		hunks = append(hunks, diffPiece(piece, yield)...)
	}
	return hunks
}

// shownHunks is Diff for a reviewer. It gives up on a difference that no screen could take.
func shownHunks(before, after string, yield func()) (hunks []Hunk, ok bool) {
	size := 0
	for _, piece := range merge.Pieces(before, after, yield) {
		if max(len(piece.A), len(piece.B)) > maxShown {
			return nil, false
		}
		for _, h := range diffPiece(piece, yield) {
			for _, line := range h.Lines {
				size += len(line)
			}
			hunks = append(hunks, h)
		}
		if size > 2*maxShown {
			return nil, false
		}
	}
	return hunks, true
}

func diffPiece(piece merge.Piece, yield func()) []Hunk {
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
