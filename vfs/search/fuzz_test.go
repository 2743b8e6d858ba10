package search

import (
	"regexp"
	"slices"
	"testing"
	"unicode/utf8"
)

func FuzzPattern(f *testing.F) {
	f.Add(`^(foo|ba[rz])+\b.?$`, "foobar\nbaz x\n")
	f.Add(`(?i)straße|k{2,3}é`, "STRAßE\n\u212aKÉ")
	f.Fuzz(func(t *testing.T, source, text string) {
		pattern, err := Compile(Query{Text: source, Regex: true})
		if err != nil || !utf8.ValidString(text) {
			return
		}
		s := &scanner{Pattern: pattern, ctx: t.Context(), yield: func() {}}
		sig, _ := s.sign(text)
		got, err := matchingLines(s, sig, text)
		if want := plainLines(regexp.MustCompile(source), text); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}
