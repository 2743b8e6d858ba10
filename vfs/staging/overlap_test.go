package staging_test

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/hack-pad/hackpadfs"

	"tabkeel/vfs"
	"tabkeel/vfs/staging"
	"tabkeel/vfs/vfstest"
)

// Each tab in turn is stopped just before its write, while the other goes as far as it can.
func TestAFolderAndItsSubfolderTakeTurnsAtTheDisk(t *testing.T) {
	type write func(t *testing.T, f *staging.Workspace, name string, line int) func() error
	accept := func(t *testing.T, f *staging.Workspace, name string, line int) func() error {
		must(t, f.View(t.Context(), nil).Apply(put(name, numbered(line))))
		return func() error { return second(f.Changes.Accept(t.Context(), nil)) }
	}
	save := func(t *testing.T, f *staging.Workspace, name string, line int) func() error {
		return func() error {
			return f.Direct.Save(t.Context(), name, func(old []byte) ([]byte, error) {
				if string(old) != numbered() {
					return []byte(numbered(1, 30)), nil
				}
				return []byte(numbered(line)), nil
			})
		}
	}
	for name, pair := range map[string][2]write{"accepts": {accept, accept}, "saves": {save, save}, "one of each": {accept, save}} {
		for slow := range 2 {
			t.Run(name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					w := reviewed{vfstest.New(t, files{"sub/f": numbered()}), t}
					configs, goOn := [2]vfs.Config{w.Config, w.Config}, make(chan struct{})
					sub, err := hackpadfs.Sub(w.Config.Workspace, "sub")
					must(t, err)
					// Only the folder that was opened later knows of the other.
					configs[1].ID, configs[1].Overlaps = "sub", []string{w.Config.ID}
					configs[1].Workspace, _ = sub.(vfs.Backend)
					configs[1].Blobs = vfstest.New(t, nil).Config.Blobs
					configs[slow].Workspace = stubborn{configs[slow].Workspace, func(op string) error {
						if op == "write f" || op == "write sub/f" {
							<-goOn
						}
						return nil
					}}
					runs := [2]func() error{pair[0](t, reopen(t, configs[0]), "sub/f", 1), pair[1](t, reopen(t, configs[1]), "f", 30)}
					var tabs sync.WaitGroup
					var errs [2]error
					for _, i := range []int{slow, 1 - slow} {
						tabs.Go(func() { errs[i] = runs[i]() })
						synctest.Wait()
					}
					close(goOn)
					tabs.Wait()
					must(t, errors.Join(errs[:]...))
					w.holds(files{"sub/f": numbered(1, 30)})
				})
			})
		}
	}
}
