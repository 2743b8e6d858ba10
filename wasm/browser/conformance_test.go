//go:build js && wasm

package browser

import (
	"context"
	"io/fs"
	"syscall/js"
	"testing"
	"time"

	"github.com/hack-pad/hackpadfs"
	"github.com/hack-pad/hackpadfs/fstest"

	"tabkeel/vfs"
	"tabkeel/vfs/staging"
)

// setupFS lets fstest prepare files with modes and times that no browser keeps.
type setupFS struct{ vfs.Backend }

func (setupFS) Chmod(string, fs.FileMode) error            { return nil }
func (setupFS) Chtimes(string, time.Time, time.Time) error { return nil }

// The runner asserts on the skips, which fstest cannot report for parallel tests.
func TestConformance(t *testing.T) {
	suite := func(name string, open func(testing.TB) (vfs.Backend, func() hackpadfs.FS)) {
		options := fstest.FSOptions{
			Name: name,
			Setup: fstest.TestSetupFunc(func(tb testing.TB) (fstest.SetupFS, func() hackpadfs.FS) {
				setup, commit := open(tb)
				return setupFS{setup}, commit
			}),
		}
		fstest.FS(t, options)
		fstest.File(t, options)
	}
	for name, root := range map[string]js.Value{"opfs": opfsRoot(), "disk": diskRoot()} {
		suite(name, func(testing.TB) (vfs.Backend, func() hackpadfs.FS) {
			folder := NewFolder(emptyHandle(root))
			return folder, func() hackpadfs.FS { return folder }
		})
		// The files are prepared in the folder, and changed through the layer over it.
		suite("staged_"+name, func(tb testing.TB) (vfs.Backend, func() hackpadfs.FS) {
			config, _, err := OpenWorkspace(context.Background(), js.ValueOf(uniqueName()))
			check(tb, err)
			config.Workspace = NewFolder(emptyHandle(root))
			return config.Workspace, func() hackpadfs.FS {
				return must(staging.Open(context.Background(), config)).View(context.Background(), nil).Store(vfs.Workspace)
			}
		})
	}
}
