package agenttools

import (
	"strings"
	"testing"
)

func FuzzFrontMatter(f *testing.F) {
	for _, seed := range []string{"name: a\ndescription: >-\n  b\n  c", `name: "a\u00e9\` + "\n b\" # c", "name: 'it''s'", "name:\n\t# c\n  d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, head string) {
		document := "---\n" + head + "\n---\nbody"
		fields, body, err := splitFrontMatter(document)
		if err != nil || !strings.HasSuffix(body, "body") {
			t.Fatalf("the body is %q, %v", body, err)
		}
		for key := range fields {
			if line := fields.line(key); strings.ContainsAny(line, "\r\n") {
				t.Fatalf("%q is not one line", line)
			}
		}
	})
}
