package repo

import (
	"maps"
	"strings"
	"testing"

	"tabkeel/vfs"
	"tabkeel/vfs/checkout"
)

// oneText is a disk on which every file holds the same.
type oneText struct {
	vfs.Backend
	text string
}

func (d oneText) ReadFile(string) ([]byte, error) { return []byte(d.text), nil }

func FuzzAttributes(f *testing.F) {
	f.Add("*.txt text eol=crlf\n[attr]m -text m\n\"a b/*\" m !eol binary\n", "a b/c.txt")
	f.Fuzz(func(t *testing.T, source, name string) {
		of := func(source string) map[string]string {
			values, err := (&Repo{Disk: oneText{text: "\n" + source}, Checkout: &checkout.Checkout{}}).attributesOf(name)
			if err != nil {
				t.Fatal(err)
			}
			return values
		}
		if plain, windows := of(source), of(strings.ReplaceAll(source, "\n", "\r\n")); !maps.Equal(plain, windows) {
			t.Fatalf("CRLF turns %q into %q", plain, windows)
		}
	})
}
