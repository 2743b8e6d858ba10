package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func fine() scale { return scale{probe: 8, margin: 2} }

// withEdits replaces a few runs of lines with what fresh gives.
func withEdits(t *rapid.T, lines []string, fresh func() string) string {
	lines = slices.Clone(lines)
	for range rapid.IntRange(0, 4).Draw(t, "edits") {
		at := rapid.IntRange(0, len(lines)).Draw(t, "at")
		added := make([]string, rapid.IntRange(0, 6).Draw(t, "added"))
		for i := range added {
			added[i] = fresh()
		}
		lines = slices.Replace(lines, at, min(len(lines), at+rapid.IntRange(0, 6).Draw(t, "removed")), added...)
	}
	return strings.Join(lines, "")
}

func TestPiecesHoldEveryDifference(t *testing.T) {
	line := rapid.SampledFrom([]string{"a\n", "aa\n", "b\n", "\n", "a long line\n", "x"})
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(line, 0, 120).Draw(t, "lines")
		a, b := strings.Join(lines, ""), withEdits(t, lines, func() string { return line.Draw(t, "line") })
		old, rebuilt, at := slices.Collect(strings.Lines(a)), "", 0
		for _, p := range fine().pieces(a, b, func() {}) {
			rebuilt += strings.Join(old[at:p.LinesA], "")
			if got := strings.Count(rebuilt, "\n"); got != p.LinesB {
				t.Fatalf("%+v follows %d lines", p, got)
			}
			rebuilt, at = rebuilt+p.B, p.LinesA+len(slices.Collect(strings.Lines(p.A)))
		}
		if rebuilt += strings.Join(old[at:], ""); rebuilt != b {
			t.Fatalf("got %q, want %q", rebuilt, b)
		}
	})
}

func TestMergingByPiecesEqualsMergingAllLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := 0
		fresh := func() string { count++; return fmt.Sprintf("<%d>\n", count) }
		base := make([]string, rapid.IntRange(0, 150).Draw(t, "lines"))
		for i := range base {
			base[i] = fresh()
		}
		ours, theirs := withEdits(t, base, fresh), withEdits(t, base, fresh)
		want, wantConflicts := mergeLines(base, slices.Collect(strings.Lines(ours)), slices.Collect(strings.Lines(theirs)), takeTheirs, func() {})
		got, conflicts := fine().merge([3]string{strings.Join(base, ""), ours, theirs}, takeTheirs, func() {})
		if strings.Join(got, "") != strings.Join(want, "") || fmt.Sprint(conflicts) != fmt.Sprint(wantConflicts) {
			t.Fatalf("got %q and %v, want %q and %v", got, conflicts, want, wantConflicts)
		}
	})
}

func TestRepeatedLinesDoNotPartTwoEdits(t *testing.T) {
	rows := strings.Repeat("same\n", 50)
	// Which of the rows ours deleted cannot be told, so it may be the one that theirs changed.
	texts := [3]string{"top\n" + rows + rows, "top\n" + rows + rows[5:], "top\nnew\n" + rows[5:] + rows}
	lines := func(i int) []string { return slices.Collect(strings.Lines(texts[i])) }
	want, wantConflicts := mergeLines(lines(0), lines(1), lines(2), takeTheirs, func() {})
	if got, conflicts := fine().merge(texts, takeTheirs, func() {}); strings.Join(got, "") != strings.Join(want, "") || len(conflicts) != len(wantConflicts) {
		t.Errorf("got %d conflicts and %q, want %d and %q", len(conflicts), got, len(wantConflicts), want)
	}
}

func TestThePiecesOfALongTextAreAsSmallAsItsEdits(t *testing.T) {
	var rows strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&rows, "%d,item,%d\n", i, i%7)
	}
	a := rows.String()
	b := strings.NewReplacer("\n5,item,", "\n5,ITEM,", "\n50000,", "\nnew\n50000,", "\n99990,item,2\n", "\n").Replace(a)
	pieces := Pieces(a, b, func() {})
	if len(pieces) != 3 || slices.ContainsFunc(pieces, func(p Piece) bool { return len(p.A)+len(p.B) > 2000 }) {
		t.Errorf("got %.3000v", pieces)
	}
}
