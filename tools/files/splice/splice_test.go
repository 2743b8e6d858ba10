package splice_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/tools/files/splice"
)

func TestOnlyTheChangedBytesDiffer(t *testing.T) {
	piece := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ż", "\t", "\n", "\r\n"}), 0, 12).Draw(t, "parts"), "")
	})
	plain := func(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }
	rapid.Check(t, func(t *rapid.T) {
		head, old, tail, with := piece.Draw(t, "head"), piece.Draw(t, "old"), piece.Draw(t, "tail"), plain(piece.Draw(t, "with"))
		original := head + old + tail
		text := splice.New(original)
		change := splice.Change{Start: len(plain(head)), End: len(plain(head + old)), With: with}
		got, err := text.Apply([]splice.Change{change}, 1000)
		if err != nil || !strings.HasPrefix(got, head) || !strings.HasSuffix(got, tail) || plain(got) != plain(head)+with+plain(tail) {
			t.Fatalf("got %q, %v", got, err)
		}
		if ends := splice.LineEnds(original); ends != "mixed" && strings.Contains(got, "\n") && splice.LineEnds(got) != ends {
			t.Fatalf("%s became %q", ends, got)
		}
		if same := text.Rewrite(plain(original)); same != original {
			t.Fatalf("rewriting a text with itself gave %q", same)
		}
	})
}

func TestGrowthIsRefusedBeforeItHappens(t *testing.T) {
	if _, err := splice.New("ab").Apply([]splice.Change{{End: 1, With: "xxxx"}}, 4); !errors.Is(err, splice.ErrTooLong) {
		t.Fatal(err)
	}
}

func TestNear(t *testing.T) {
	const file = "package a\n\nfunc total(items []int) int {\n\tsum := 0\n\treturn sum\n}\n"
	for part, want := range map[string]string{
		"    sum := 0\n    return sum":                `line 4 is "\tsum := 0", not "    sum := 0"`,
		"func total(items []int) int {\n\tsum := 1\n": `line 4 is "\tsum := 0", not "\tsum := 1"`,
		"func totals(item []int)":                     "line 3 is close",
	} {
		if got := splice.Near(file, part, func() {}); !strings.Contains(got, want) {
			t.Errorf("%q: got %s", part, got)
		}
	}
	if got := splice.Near(file, "zzz qqq", func() {}); got != "" {
		t.Errorf("nothing is close, but got %s", got)
	}
}
