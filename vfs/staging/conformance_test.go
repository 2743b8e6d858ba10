package staging_test

import (
	"io/fs"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/hack-pad/hackpadfs"
	"github.com/hack-pad/hackpadfs/fstest"

	"tabkeel/vfs"
	"tabkeel/vfs/vfstest"
	"tabkeel/vfs/wholefile"
)

// setupFS lets the suite prepare files in storage that keeps no modes or times.
type setupFS struct{ vfs.Backend }

func (setupFS) Chmod(string, fs.FileMode) error            { return nil }
func (setupFS) Chtimes(string, time.Time, time.Time) error { return nil }

// modeless reports modes as a browser does, whatever the umask.
type modeless struct{ vfs.Backend }

func (m modeless) Stat(name string) (fs.FileInfo, error) {
	info, err := m.Backend.Stat(name)
	if err != nil {
		return nil, err
	}
	return wholefile.Info(info.Name(), info.Size(), info.ModTime(), info.IsDir()), nil
}

func (m modeless) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := m.Backend.ReadDir(name)
	for i, e := range entries {
		if info, err := m.Stat(path.Join(name, e.Name())); err == nil {
			entries[i] = fs.FileInfoToDirEntry(info)
		}
	}
	return entries, err
}

func TestConformance(t *testing.T) {
	for _, c := range []struct {
		name   string
		store  vfs.Store
		onDisk bool
	}{{"staged", vfs.Workspace, false}, {"over disk", vfs.Workspace, true}, {"agent", vfs.Agent, false}} {
		options := fstest.FSOptions{
			Name: c.name,
			Setup: fstest.TestSetupFunc(func(tb testing.TB) (fstest.SetupFS, func() hackpadfs.FS) {
				// The suite's own record of skips is read before its parallel tests have run.
				tb.Cleanup(func() {
					if name := strings.ToLower(tb.Name()); tb.Skipped() && !strings.Contains(name, "chmod") && !strings.Contains(name, "chtimes") {
						tb.Error("only the tests of modes and times may be skipped")
					}
				})
				w := vfstest.New(tb, nil)
				w.Config.Workspace, w.Config.Agent = modeless{w.Config.Workspace}, modeless{w.Config.Agent}
				w.FS = reopen(tb, w.Config)
				store := w.FS.View(tb.Context(), denySecrets).Store(c.store)
				return setupFS{store}, func() hackpadfs.FS {
					if c.onDisk {
						if _, err := w.FS.Changes.Accept(tb.Context(), nil); err != nil {
							tb.Fatal(err)
						}
					}
					return store
				}
			}),
		}
		fstest.FS(t, options)
		fstest.File(t, options)
	}
}
