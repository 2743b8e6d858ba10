package history

import (
	"errors"
	"io/fs"
	"slices"
	"testing"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/staging"
	"tabkeel/vfs/vfstest"
)

func TestHistoryAndRestoreObeyTheGuard(t *testing.T) {
	w := vfstest.New(t, map[string]string{"a": "1", "fixed": "1", "secret": "1"})
	open := w.FS.View(t.Context(), nil)
	err := open.Apply(vfs.Edit{Path: at("a")}, vfs.Edit{Path: at("fixed")}, vfs.Edit{Path: at("secret")})
	if _, acceptErr := w.FS.Changes.Accept(t.Context(), nil); err != nil || acceptErr != nil {
		t.Fatal(err, acceptErr)
	}
	call := &tools.Call{Files: w.FS.View(t.Context(), func(p vfs.Path, access vfs.Access) error {
		if p.Name == "secret" || p.Name == "fixed" && access == vfs.Write {
			return fs.ErrPermission
		}
		return nil
	})}
	list, err := runHistory(t.Context(), call, historyArgs{})
	if err != nil || !slices.Equal(list.Snapshots[0].Paths, []string{"a", "fixed"}) {
		t.Fatalf("got %+v, %v", list, err)
	}
	for path, want := range map[string]error{"": fs.ErrPermission, "secret": fs.ErrPermission, "fixed": fs.ErrPermission, "a": nil} {
		if _, err := runRestore(t.Context(), call, restoreArgs{list.Snapshots[0].ID, path}); !errors.Is(err, want) {
			t.Errorf("restoring %q gave %v", path, err)
		}
	}
	if staged, err := staging.Of(open).Changes(); err != nil || len(staged) != 1 || staged[0].Path != "a" {
		t.Errorf("staged: %+v, %v", staged, err)
	}
}
