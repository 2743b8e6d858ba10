package files_test

import (
	"strings"
	"testing"

	"tabkeel/vfs/vfstest"
)

func TestACopyOfARealFolderSaysWhatItMayLack(t *testing.T) {
	view := vfstest.NewRealFolder(t, tree{"d/a.txt": "a"}).FS.View(t.Context(), nil)
	for from, noted := range map[string]bool{"d": true, "d/a.txt": false} {
		result, code := call(t, view, "copy", args{"from": from, "to": "copy-of-" + from + "-2"})
		if code != "" || strings.Contains(result, "symbolic link") != noted {
			t.Errorf("copying %s gave %s", from, result)
		}
	}
}
