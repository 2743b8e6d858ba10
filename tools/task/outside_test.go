package task_test

import (
	"errors"
	"testing"

	"tabkeel/tools/task"
	"tabkeel/vfs"
	"tabkeel/vfs/vfstest"
)

func TestCodeMakesNoHomeFolderInTheWorkspace(t *testing.T) {
	view := vfstest.New(t, map[string]string{"src/a": ""}).FS.View(t.Context(), nil)
	for path, want := range map[string]error{"/home/user/shop/src": vfs.ErrBadPath, "/workspace/out": vfs.ErrBadPath, "/tmp/out": nil, "/dist/src/x": nil} {
		if _, err := task.Serve(view, task.FileRequest{Op: "mkdir", Path: path}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
