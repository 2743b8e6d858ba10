package repo

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tabkeel/vfs/diff"
)

const (
	maxDiffSize = 8 << 20
	// sniffSize is how far git looks for the NUL that makes a file binary.
	sniffSize = 8000
)

// hunks shows lines as they are stored, carriage returns included.
func (r *Repo) hunks(before, after string) (lines []string) {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	// The caller asks afterwards whether the job was stopped.
	for _, hunk := range diff.Hunks(before, after, func() { _ = r.pause() }) {
		lines = append(lines, fmt.Sprintf("@@ -%s +%s @@", span(hunk.OldStart, hunk.OldLines), span(hunk.NewStart, hunk.NewLines)))
		i, j := hunk.OldStart-1, hunk.NewStart-1
		for _, marked := range hunk.Lines {
			var line string
			if marked[0] != '+' {
				line, i = old[i], i+1
			}
			if marked[0] != '-' {
				line, j = now[j], j+1
			}
			bare, ended := strings.CutSuffix(line, "\n")
			if lines = append(lines, marked[:1]+clip(bare)); !ended {
				lines = append(lines, `\ No newline at end of file`)
			}
		}
	}
	return lines
}

func span(start, count int) string {
	if count == 1 {
		return strconv.Itoa(start)
	}
	return fmt.Sprintf("%d,%d", start, count)
}

func hasNUL(data []byte) bool { return bytes.IndexByte(data[:min(len(data), sniffSize)], 0) >= 0 }

// quoted keeps a name on its line.
func quoted(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
