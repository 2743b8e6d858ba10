//go:build !js

package diff

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var gitCases = flag.Int("git.cases", 600, "how many merges to compare with git's")

// threeTexts draws a base and two edits of it: ours, base, theirs.
func threeTexts(t *rapid.T) (texts [3]string) {
	repeated := []string{"\n", "}\n", "x\n", "x\r\n", "return\n"}[:rapid.IntRange(2, 5).Draw(t, "kinds")]
	fresh, serial := rapid.IntRange(0, 9).Draw(t, "fresh"), 0
	line := rapid.Custom(func(t *rapid.T) string {
		if rapid.IntRange(0, 9).Draw(t, "repeat") < fresh {
			serial++
			return fmt.Sprintln("line", serial)
		}
		return rapid.SampledFrom(repeated).Draw(t, "line")
	})
	// A permutation is uniform, where rapid's numbers crowd at the start and would mostly conflict.
	place := func(n int) int {
		places := make([]int, n+1)
		for i := range places {
			places[i] = i
		}
		return rapid.Permutation(places).Draw(t, "place")[n/2]
	}
	edit := func(lines []string) []string {
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			from := place(len(lines))
			to := min(len(lines), from+rapid.IntRange(0, 3).Draw(t, "cut"))
			cut := lines[from:to]
			if lines = slices.Concat(lines[:from], lines[to:]); rapid.IntRange(0, 5).Draw(t, "move") == 5 {
				lines = slices.Insert(lines, place(len(lines)), cut...)
			} else {
				lines = slices.Insert(lines, from, rapid.SliceOfN(line, 0, 3).Draw(t, "added")...)
			}
		}
		return lines
	}
	size := place(40)
	base := rapid.SliceOfN(line, size, size).Draw(t, "base")
	shared := base
	if rapid.IntRange(0, 7).Draw(t, "both make an edit") == 7 {
		shared = edit(base)
	}
	crlf, unended := rapid.Bool().Draw(t, "CRLF"), rapid.Bool().Draw(t, "no final newline")
	for i, lines := range [3][]string{edit(shared), base, edit(shared)} {
		if texts[i] = strings.Join(lines, ""); crlf {
			texts[i] = strings.ReplaceAll(texts[i], "\n", "\r\n")
		}
		if unended != (rapid.IntRange(0, 7).Draw(t, "other end") == 7) {
			texts[i] = strings.TrimRight(texts[i], "\r\n")
		}
	}
	return texts
}

func TestCleanMergesAgreeWithGit(t *testing.T) {
	dir, texts := t.TempDir(), rapid.Custom(threeTexts)
	var both, onlyGit int
	for seed := range *gitCases {
		texts := texts.Example(seed)
		var lines [3][]string
		for i, name := range []string{"ours", "base", "theirs"} {
			lines[i] = slices.Collect(strings.Lines(texts[i]))
			if err := os.WriteFile(filepath.Join(dir, name), []byte(texts[i]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git := exec.CommandContext(t.Context(), "git", "merge-file", "-p", "ours", "base", "theirs")
		git.Dir = dir
		want, err := git.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() > 127) {
			t.Fatal(err)
		}
		merged, conflicts := mergeLines(lines[1], lines[0], lines[2], takeTheirs, func() {})
		switch got := strings.Join(merged, ""); {
		case len(conflicts) == 0 && got != string(want):
			t.Errorf("seed %d: ours, base, theirs %q\n got %q\nwant %q", seed, texts, got, want)
		case len(conflicts) == 0:
			both++
		case err == nil:
			onlyGit++
		}
	}
	t.Logf("of %d merges, %d are clean, and %d more are clean only in git", *gitCases, both, onlyGit)
	if both < *gitCases/5 || onlyGit > both/2 {
		t.Error("too few merges are clean")
	}
}
