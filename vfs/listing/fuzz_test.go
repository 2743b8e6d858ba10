package listing_test

import (
	"strings"
	"testing"

	"tabkeel/vfs/listing"
)

func FuzzIgnore(f *testing.F) {
	f.Add("*.log\n!keep.log\n/a/**/b/", "a/x/b")
	f.Add("[[:alpha:]!-~]\\ \n[^]a]{b,c}?\n\\#é", "é/a ")
	f.Fuzz(func(t *testing.T, source, name string) {
		if strings.Contains(source, "\r") {
			return
		}
		parts := strings.Split(name, "/")
		plain, windows := listing.Rules{}.With(0, source), listing.Rules{}.With(0, strings.ReplaceAll(source, "\n", "\r\n"))
		if plain.Match(parts, true) != windows.Match(parts, true) {
			t.Fatal("CRLF changes the verdict")
		}
		if plain.Match(parts, false) && !strings.Contains(source, "!") && !plain.Match(parts, true) {
			t.Fatal("a rule for any name spares a folder")
		}
	})
}
