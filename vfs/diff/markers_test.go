package diff

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMarkersStandAroundEachConflict(t *testing.T) {
	const conflict = "<<<<<<< mine\nmine\n=======\nagent\n>>>>>>> agent"
	for _, c := range []struct{ name, base, disk, staged, want string }{
		{"among clean edits", "a\n-\nb\n-\nc\n", "A\n-\nmine\n-\nc\n", "a\n-\nagent\n-\nC\n", "A\n-\n" + conflict + "\n-\nC\n"},
		{"created on both sides", "", "mine\n", "agent\n", conflict + "\n"},
		{"without a final newline", "b", "mine", "agent", conflict},
		{"whose final newline one side drops", "b\n", "mine", "agent\n", conflict},
		{"whose final newline one side adds", "b", "mine", "agent\n", conflict + "\n"},
		{"edited alike", "Title\n=======\nb\n", "Title\n=======\nB\n", "Title\n=======\nB\n", "Title\n=======\nB\n"},
	} {
		got := WithMarkers(c.base, c.disk, c.staged, func() {})
		if got != c.want || HasMarkers(got) != strings.Contains(c.want, conflict) {
			t.Errorf("a text %s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTheTextToMergeHoldsEveryEditOfBothSides(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var base, kept []string
		sides := map[string]string{}
		for n := range rapid.IntRange(1, 12).Draw(t, "lines") {
			line, stays := fmt.Sprintf("base%d\n", n), true
			for _, name := range []string{"disk", "staged"} {
				own := fmt.Sprintf("%s%d\n", name, n)
				edited := rapid.SampledFrom([]string{line, line, line, line, "", own, own + line}).Draw(t, name)
				sides[name], stays = sides[name]+edited, stays && strings.HasSuffix(edited, line)
			}
			if base = append(base, line); stays {
				kept = append(kept, line)
			}
		}
		baseText := strings.Join(base, "") + "end\n"
		merged := WithMarkers(baseText, sides["disk"]+"end\n", sides["staged"]+"end\n", func() {})
		linesOf := func(name, text string) []string { return regexp.MustCompile(name+`\d+\n`).FindAllString(text, -1) }
		for name, side := range sides {
			if !slices.Equal(linesOf(name, merged), linesOf(name, side)) {
				t.Fatalf("%q lacks lines of %q", merged, side)
			}
			if alone := WithMarkers(baseText, side+"end\n", baseText, func() {}); alone != side+"end\n" {
				t.Fatalf("one side alone gives %q, not %q", alone, side)
			}
		}
		left := linesOf("base", merged)
		if slices.ContainsFunc(kept, func(line string) bool { return !slices.Contains(left, line) }) || !HasMarkers(merged) && !slices.Equal(left, kept) {
			t.Fatalf("%q has the lines %q of the base, where both sides keep %q", merged, left, kept)
		}
	})
}
