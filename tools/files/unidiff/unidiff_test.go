package unidiff_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"tabkeel/tools/files/unidiff"
)

const header = "--- a/f\n+++ b/f\n"

func apply(patch, s string) (string, error) {
	files, err := unidiff.Parse(patch)
	if err != nil {
		return "", err
	}
	return files[0].Apply(s, func() {})
}

func generated(t *rapid.T, before, after string, context int) string {
	patch, err := udiff.ToUnified("a/f", "b/f", before, udiff.Lines(before, after), context)
	if err != nil || patch == "" {
		t.Skip()
	}
	return patch
}

func TestAGeneratedDiffGivesItsNewText(t *testing.T) {
	line := rapid.SampledFrom([]string{"a", "b", "c", "", " ", "-", "-- a", "+", "@@ -1 +1 @@", `\ x`, "diff --git a/f b/f"})
	rapid.Check(t, func(t *rapid.T) {
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		text := rapid.Custom(func(t *rapid.T) string {
			return "top" + end + strings.Join(rapid.SliceOfN(line, 0, 30).Draw(t, "lines"), end)
		})
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		patch := generated(t, before, after, rapid.IntRange(1, 3).Draw(t, "context"))
		if rapid.Bool().Draw(t, "saved with CRLF") {
			patch = strings.ReplaceAll(patch, "\n", "\r\n")
		}
		if got, err := apply(patch, before); err != nil || got != after {
			t.Fatalf("%q gave %q, %v", patch, got, err)
		}
	})
}

func TestWrongNumbersDoNotMatterWhereTheContextIsUnique(t *testing.T) {
	ranges := regexp.MustCompile(`(?m)^@@ .*$`)
	rapid.Check(t, func(t *rapid.T) {
		var before, after strings.Builder
		for i, fate := range rapid.SliceOfN(rapid.SampledFrom([]string{"", "", "", "", "drop", "add"}), 1, 40).Draw(t, "fates") {
			fmt.Fprintln(&before, "line", i)
			if fate != "drop" {
				fmt.Fprintln(&after, "line", i)
			}
			if fate == "add" {
				fmt.Fprintln(&after, "new", i)
			}
		}
		number := rapid.IntRange(0, 50)
		patch := ranges.ReplaceAllStringFunc(generated(t, before.String(), after.String(), 2), func(string) string {
			return fmt.Sprintf("@@ -%d,%d +1,%d @@", number.Draw(t, "start"), number.Draw(t, "old"), number.Draw(t, "new"))
		})
		if got, err := apply(patch, before.String()); err != nil || got != after.String() {
			t.Fatalf("%q gave %q, %v", patch, got, err)
		}
	})
}

func TestApply(t *testing.T) {
	for name, c := range map[string]struct{ file, hunks, want, failure string }{
		"mixed line ends":           {file: "a\r\nb\r\nc\n", hunks: "@@ -1,2 +1,3 @@\n a\n+x\n b\n", want: "a\r\nx\r\nb\r\nc\n"},
		"changed lines keep ends":   {file: "a\nb\r\nc\n", hunks: "@@ -2,2 +2,2 @@\n-b\n-c\n+B\n+C\n", want: "a\nB\r\nC\n"},
		"line ends that git states": {file: "a\r\nb\r\n", hunks: "@@ -1,2 +1,2 @@\n-a\r\n+a\n b\r\n", want: "a\nb\r\n"},
		"CR alone":                  {file: "a\rb\r", hunks: "@@ -2 +2 @@\n-b\n+c\n", want: "a\rc\r"},
		"no final newline stays":    {file: "a\nb", hunks: "@@ -2 +2,2 @@\n b\n+c\n", want: "a\nb\nc"},
		"BOM in the first line":     {file: "a\n", hunks: "@@ -1 +1 @@\n-\ufeffa\n+\ufeffb\n", want: "b\n"},
		"no numbers":                {file: "a\n\nb\n", hunks: "@@ @@\n a\n\n-b\n+c\n\n\n", want: "a\n\nc\n"},
		"no context":                {file: "a\nb\n", hunks: "@@ -1,0 +2 @@\n+x\n", want: "a\nx\nb\n"},
		"out of order":              {file: "a\nb\nc\n", hunks: "@@\n b\n-c\n+C\n@@\n-a\n+A\n b\n", want: "A\nb\nC\n"},
		"a mail's signature":        {file: "a\n", hunks: "@@ -1 +1 @@\n-a\n+b\n-- \n2.43.0\n", want: "b\n"},
		"a fence, then prose":       {file: "a\n", hunks: "@@ -1 +1 @@\n-a\n+b\n```\n- done\n", want: "b\n"},
		"ambiguous":                 {file: "a\nb\na\n", hunks: "@@ -9 +9 @@\n-a\n+x\n", failure: "lines 1, 3"},
		"near":                      {file: "x\n\tgo()\n", hunks: "@@ -1 +1 @@\n-  go()\n+y\n", failure: `line 2 is "\tgo()"`},
		"overlap":                   {file: "a\n", hunks: "@@ -1 +1 @@\n-a\n+x\n@@ -1 +1 @@\n-a\n+y\n", failure: "hunk 2 changes lines"},
		"an unmarked line":          {file: "a\nb\nc\n", hunks: "@@ -1,3 +1,3 @@\n-a\nb\n-c\n", failure: "line 5 of the patch"},
		"an unmarked last line":     {file: "a\n", hunks: "@@ -1 +1,3 @@\n a\n+b\nc\n", failure: "line 6 of the patch"},
		"no hunk":                   {file: "a\n", failure: "no \"@@\" hunk"},
	} {
		got, err := apply(header+c.hunks, c.file)
		if got != c.want || (err != nil) != (c.failure != "") || err != nil && !strings.Contains(err.Error(), c.failure) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(header+"@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+c\n", "a\r\nb")
	f.Add("diff --git \"a/\\305\" \"b/\\305\"\nnew file mode 100644\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+x\n", "")
	f.Fuzz(func(t *testing.T, patch, s string) {
		// Each line can gain a CR, and nothing else can grow.
		if got, err := apply(patch, s); err == nil && len(got) > len(s)+2*len(patch) {
			t.Fatalf("%q came from nowhere", got)
		}
	})
}
