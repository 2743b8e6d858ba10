package diff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestLines(t *testing.T) {
	for _, c := range []struct {
		name, base, ours, theirs, want string
		conflicts                      []Conflict
	}{
		{name: "nothing"},
		{name: "apart", base: "a b c", ours: "A b c", theirs: "a b C", want: "A b C"},
		{name: "delete and append", base: "a b c", ours: "b c", theirs: "a b c d", want: "b c d"},
		{name: "the same edit", base: "a b c d", ours: "A b c D", theirs: "A b c d", want: "A b c D"},
		{name: "beside repeated lines", base: "a } } b c", ours: "a } } } b c", theirs: "a } } b C", want: "a } } } b C"},
		{
			name: "overlap", base: "a b c d e", ours: "0 a b c X e", theirs: "a B c Y e", want: "0 a B c Y e",
			conflicts: []Conflict{{5, []string{"d"}, []string{"X"}, []string{"Y"}}},
		},
		{
			name: "adjacent", base: "a b", ours: "A b", theirs: "a B", want: "a B",
			conflicts: []Conflict{{1, []string{"a", "b"}, []string{"A", "b"}, []string{"a", "B"}}},
		},
		{
			name: "either repeated line may be the deleted one", base: "x x x", ours: "x x", theirs: "y x x", want: "y x x",
			conflicts: []Conflict{{1, []string{"x", "x", "x"}, []string{"x", "x"}, []string{"y", "x", "x"}}},
		},
	} {
		got, conflicts := mergeLines(strings.Fields(c.base), strings.Fields(c.ours), strings.Fields(c.theirs), takeTheirs, func() {})
		if strings.Join(got, " ") != c.want || !reflect.DeepEqual(conflicts, c.conflicts) {
			t.Errorf("%s: got %q, %v", c.name, got, conflicts)
		}
	}
}

// A pair is in every longest common subsequence if forbidding it shortens them.
func TestKeptLinesAreThoseOfEveryShortestDiff(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d"}), 0, 10)
	rapid.Check(t, func(r *rapid.T) {
		a, b := text.Draw(r, "a"), text.Draw(r, "b")
		longest := func(notX, notY int) int {
			var n [11][11]int
			for x := range a {
				for y := range b {
					n[x+1][y+1] = max(n[x][y+1], n[x+1][y])
					if a[x] == b[y] && (x != notX || y != notY) {
						n[x+1][y+1] = max(n[x+1][y+1], n[x][y]+1)
					}
				}
			}
			return n[len(a)][len(b)]
		}
		want := slices.Repeat([]int{gone}, len(a))
		for x := range a {
			for y := range b {
				if longest(x, y) < longest(gone, gone) {
					want[x] = y
				}
			}
		}
		if got := kept(a, b, func() {}); !slices.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestLargeEdits(t *testing.T) {
	base := make([]string, 50_000)
	for i := range base {
		base[i] = fmt.Sprintln(i)
	}
	for name, edit := range map[string]func(middle []string){
		"reversed": slices.Reverse[[]string],
		"every third line": func(middle []string) {
			for i := 0; i < len(middle); i += 3 {
				middle[i] += "!"
			}
		},
	} {
		ours, theirs := slices.Clone(base), slices.Clone(base)
		edit(theirs[10 : len(base)-10])
		want := slices.Clone(theirs)
		ours[3], want[3], ours[len(base)-3], want[len(base)-3] = "head", "head", "tail", "tail"
		if got, conflicts := mergeLines(base, ours, theirs, takeTheirs, func() {}); len(conflicts) > 0 || !slices.Equal(got, want) {
			t.Errorf("%s: edits outside the rewrite do not merge", name)
		}
		ours[1000] = "inside"
		if _, conflicts := mergeLines(base, ours, theirs, takeTheirs, func() {}); len(conflicts) != 1 {
			t.Errorf("%s: %d conflicts for one edit inside the rewrite", name, len(conflicts))
		}
	}
}
