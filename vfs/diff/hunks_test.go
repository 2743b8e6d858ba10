package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHunksTurnOneTextIntoTheOther(t *testing.T) {
	lines := rapid.SliceOfN(rapid.StringMatching(`[a-h]{0,2}\n`), 0, 150)
	rapid.Check(t, func(t *rapid.T) {
		a := lines.Draw(t, "a")
		b := slices.Clone(a)
		for range rapid.IntRange(0, 4).Draw(t, "edits") {
			i := rapid.IntRange(0, len(b)).Draw(t, "at")
			b = slices.Replace(b, i, rapid.IntRange(i, len(b)).Draw(t, "to"), lines.Draw(t, "new")...)
		}
		var got []string
		at := 0
		for _, h := range Hunks(strings.Join(a, ""), strings.Join(b, ""), func() {}) {
			start := h.OldStart - min(1, h.OldLines)
			got, at = append(got, a[at:start]...), start
			newStart := len(got)
			for _, line := range h.Lines {
				if line[0] != '+' {
					if a[at] != line[1:]+"\n" {
						t.Fatalf("line %d is not %q", at+1, line)
					}
					at++
				}
				if line[0] != '-' {
					got = append(got, line[1:]+"\n")
				}
			}
			if at-start != h.OldLines || len(got)-newStart != h.NewLines || newStart != h.NewStart-min(1, h.NewLines) {
				t.Fatalf("wrong numbers in %+v", h)
			}
		}
		if got = append(got, a[at:]...); !slices.Equal(got, b) {
			t.Fatalf("got %q, want %q", got, b)
		}
	})
}

func TestManyScatteredEditsStaySeparate(t *testing.T) {
	var text strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&text, "line %d\n", i)
	}
	if got := len(Hunks(text.String(), strings.ReplaceAll(text.String(), "5\n", "five\n"), func() {})); got != 2000 {
		t.Errorf("got %d hunks, want 2000", got)
	}
}
