package text_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/vfs/text"
)

func TestOnlyTheChangedBytesDiffer(t *testing.T) {
	piece := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ż", "\t", "\n", "\r\n"}), 0, 12).Draw(t, "parts"), "")
	})
	plain := func(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }
	rapid.Check(t, func(t *rapid.T) {
		head, old, tail, with := piece.Draw(t, "head"), piece.Draw(t, "old"), piece.Draw(t, "tail"), plain(piece.Draw(t, "with"))
		original := head + old + tail
		doc := text.New(original)
		change := text.Change{Start: len(plain(head)), End: len(plain(head + old)), With: with}
		got, err := doc.Apply([]text.Change{change}, 1000, func() {})
		if err != nil || !strings.HasPrefix(got, head) || !strings.HasSuffix(got, tail) || plain(got) != plain(head)+with+plain(tail) {
			t.Fatalf("got %q, %v", got, err)
		}
		if ends := doc.LineEnds(); ends != "mixed" && strings.Contains(got, "\n") && text.New(got).LineEnds() != ends {
			t.Fatalf("%s became %q", ends, got)
		}
		if same := doc.Rewrite(plain(original), func() {}); same != original {
			t.Fatalf("rewriting a text with itself gave %q", same)
		}
	})
}

func TestGrowthIsRefusedBeforeItHappens(t *testing.T) {
	if _, err := text.New("ab").Apply([]text.Change{{End: 1, With: "xxxx"}}, 4, func() {}); !errors.Is(err, text.ErrTooLong) {
		t.Fatal(err)
	}
}
