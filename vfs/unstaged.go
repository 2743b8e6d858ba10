package vfs

import (
	"io/fs"
	"sync"

	"github.com/hack-pad/hackpadfs/mount"
)

// Unstaged returns a view, for reading only, of the workspace as it is on disk.
// The guard and the other stores are the same.
func (v *View) Unstaged() *View {
	// As in FS.mount, none of these calls can fail.
	all, _ := mount.NewFS(mountPoints{})
	_ = all.AddMount(string(Workspace), unstaged{overlay{index: newIndex(), disk: v.fs.config.Workspace}})
	_ = all.AddMount(string(Agent), v.fs.config.Agent)
	_ = all.AddMount(string(Assets), v.fs.config.Assets)
	view := *v
	view.mounts, view.spellings = mounts{all}, new(sync.Map)
	view.guard = func(p Path, access Access) error {
		if access == Write {
			return pathError("write", p.String(), fs.ErrPermission)
		}
		if v.guard == nil {
			return nil
		}
		return v.guard(p, access)
	}
	return &view
}

// unstaged is an overlay of no changes, which keeps the limits on reading.
type unstaged struct{ overlay }

func (u unstaged) Open(name string) (fs.File, error) { return u.disk.Open(name) }
