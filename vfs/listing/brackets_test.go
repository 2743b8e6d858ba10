package listing_test

import (
	"strings"
	"testing"

	"tabkeel/vfs"
	"tabkeel/vfs/listing"
	"tabkeel/vfs/vfstest"
)

func TestBracketsAlsoMatchThemselves(t *testing.T) {
	view := vfstest.New(t, map[string]string{"app/[id]/a": "", "app/[[...all]]/b": "", "app/x/c": ""}).FS.View(t.Context(), nil)
	for glob, want := range map[string]string{
		"app/[id]/*":       "a",
		`app/\[id\]/*`:     "a",
		"app/[[...all]]/*": "b",
		"app/[xy]/*":       "c",
		"!app/[id]/**":     "bc",
	} {
		listed, err := listing.Files(view, vfs.Path{Store: vfs.Workspace, Name: "."}, listing.Options{Glob: glob})
		var got strings.Builder
		for _, entry := range listed.Entries {
			got.WriteString(entry.Path.Base())
		}
		if err != nil || got.String() != want {
			t.Errorf("%s: got %q, %v; want %q", glob, got.String(), err, want)
		}
	}
}
