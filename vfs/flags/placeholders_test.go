package flags_test

import (
	"strings"
	"testing"

	"tabkeel/vfs/flags"
)

const before = "one\ntwo\nthree\nfour\n"

func TestPlaceholdersAreFlaggedOnce(t *testing.T) {
	for _, line := range []string{
		"// rest of the code unchanged", "  // ... existing code ...", "# … rest of the file", "/* Rest of the styles remain the same */",
		"<!-- existing content here -->", "{/* ... other props */}", "// (omitted for brevity)", "[rest of the document unchanged]",
		"-- same as before", "func a() { /* ... unchanged ... */ }", "// ...", "// keep existing code", "// Rest of the parser stays the same",
	} {
		after := "one\r\n" + line + "\r\n"
		if got := flags.Placeholders(before, after); len(got) != 1 || !strings.HasPrefix(got[0], "Line 2 ") {
			t.Errorf("%q: got %q", line, got)
		}
		if got := flags.Placeholders(before+line+"\n", after); got != nil {
			t.Errorf("%q was there before, but got %q", line, got)
		}
	}
}

func TestOrdinaryLinesAreNotFlagged(t *testing.T) {
	for _, line := range []string{
		"...rest,", "...rest", "[...existing]", "    ...", "// Parse the rest of the line.", "// The input is returned unchanged.",
		`log("// rest of the code unchanged")`, "# Other methods", "// Loading...", "f(args...) // same order", "The rest of the code is unchanged by this flag.",
	} {
		if got := flags.Placeholders(before, line+"\n"); got != nil {
			t.Errorf("%q: got %q", line, got)
		}
	}
}
