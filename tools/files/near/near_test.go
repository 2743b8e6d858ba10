package near_test

import (
	"strings"
	"testing"

	"tabkeel/tools/files/near"
)

func TestClosest(t *testing.T) {
	const file = "package a\n\nfunc total(items []int) int {\n\tsum := 0\n\treturn sum\n}\n"
	for part, want := range map[string]string{
		"    sum := 0\n    return sum":                `line 4 is "\tsum := 0", not "    sum := 0"`,
		"func total(items []int) int {\n\tsum := 1\n": `line 4 is "\tsum := 0", not "\tsum := 1"`,
		"func totals(item []int)":                     "line 3 is close",
	} {
		if got := near.Closest(file, part, func() {}); !strings.Contains(got, want) {
			t.Errorf("%q: got %s", part, got)
		}
	}
	if got := near.Closest(file, "zzz qqq", func() {}); got != "" {
		t.Errorf("nothing is close, but got %s", got)
	}
}
