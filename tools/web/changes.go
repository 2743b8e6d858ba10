package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"tabkeel/tools/nesting"
	"tabkeel/vfs/diff"
)

// changes is the hunks of a unified diff between two texts of a page.
func changes(before, after string, yield func()) string {
	var out strings.Builder
	for _, hunk := range diff.Hunks(inLines(before), inLines(after), yield) {
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n%s\n", hunk.OldStart, hunk.OldLines, hunk.NewStart, hunk.NewLines, strings.Join(hunk.Lines, "\n"))
	}
	return out.String()
}

// inLines spreads JSON out, since an API's answer is mostly one line.
func inLines(text string) string {
	var spread bytes.Buffer
	if nesting.Check(text) == nil && json.Indent(&spread, []byte(text), "", " ") == nil {
		text = spread.String()
	}
	// Otherwise a line that is added at the end would also change the one before it.
	return strings.TrimSuffix(text, "\n") + "\n"
}
