package walk_test

import (
	"strings"
	"testing"

	"tabkeel/vfs"
	"tabkeel/vfs/vfstest"
	"tabkeel/vfs/walk"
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
		listing, err := walk.Files(view, vfs.Path{Store: vfs.Workspace, Name: "."}, walk.Options{Glob: glob})
		var got strings.Builder
		for _, entry := range listing.Entries {
			got.WriteString(entry.Path.Base())
		}
		if err != nil || got.String() != want {
			t.Errorf("%s: got %q, %v; want %q", glob, got.String(), err, want)
		}
	}
}
