package staging

import (
	"path"
	"strings"
	"time"

	"tabkeel/vfs"
)

// clockTick is the usual most by which a file's time lags behind the clock.
const clockTick = 20 * time.Millisecond

// stagedWriter turns writes to the workspace into entries.
type stagedWriter struct {
	overlay
	t *transaction
	// caughtUp holds the paths that have been set against the disk, and untouched what it held at those with no entry.
	caughtUp  map[string]bool
	untouched map[string]entry
}

// current returns the entry of name. For an untouched path it makes one, with
// the disk's present content as its base.
func (w stagedWriter) current(name string) (entry, error) {
	if err := w.catchUp(name); err != nil {
		return entry{}, err
	}
	if e := w.index.entries[name]; e != nil {
		return *e, nil
	}
	if _, err := w.find(name); vfs.Missing(err) {
		return entry{}, nil
	} else if err != nil {
		return entry{}, err
	}
	if e, known := w.untouched[name]; known {
		return e, nil
	}
	if err := w.checkSpelling(name); err != nil {
		return entry{}, err
	}
	data, info, err := vfs.ReadLimited(w.disk, name)
	base := version{Folder: true}
	switch {
	case vfs.Missing(err):
		base, err = version{}, nil
	case info != nil && info.IsDir():
		err = nil
	case err == nil:
		base, err = w.keepBase(data, info.ModTime())
	}
	if err == nil {
		w.untouched[name] = entry{Base: base, Staged: base}
	}
	return w.untouched[name], err
}

// keepBase stores a file from the disk.
func (w stagedWriter) keepBase(data []byte, modified time.Time) (version, error) {
	if time.Since(modified) < clockTick {
		return w.t.keep(data, 0) // Another save could still get the same time.
	}
	return w.t.keep(data, modified.UnixMilli())
}

// holds judges by the very read that becomes the change's base, so no outside save can come between them.
func (w stagedWriter) holds(name string, data []byte) (bool, error) {
	e, err := w.current(name)
	if data == nil {
		return !e.Staged.isFile(), err
	}
	return e.Staged.Hash == vfs.Hash(data), err
}

// checkSpelling refuses to stage "README.MD" where the disk takes it for its
// "readme.md": one file would have two states. The same goes for the two Unicode
// forms of an accent. Only a name that may be such an alias pays for a listing.
func (w stagedWriter) checkSpelling(name string) error {
	for ; name != "." && w.index.nodes[name] == nil; name = path.Dir(name) {
		if _, err := w.disk.Stat(name); vfs.Missing(err) {
			continue
		} else if err != nil {
			return err
		}
		if !w.mayBeAlias(name) {
			return nil
		}
		exact, err := w.spelledOnDisk(name)
		if err == nil && !exact {
			return vfs.BadPath(name, "the disk spells it differently; list its folder and use that spelling")
		}
		return err
	}
	return nil
}

// mayBeAlias is false for an ASCII name on a disk that tells cases apart. Disks
// differ in how they fold other letters, so those cannot be probed.
func (w stagedWriter) mayBeAlias(name string) bool {
	if !vfs.IsASCII(name) {
		return true
	}
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	_, err := w.disk.Stat(other)
	return !vfs.Missing(err)
}

func (w stagedWriter) write(name string, data []byte, origin string) error {
	if err := w.t.fs.disk.CheckNewNames(name); err != nil {
		return err
	}
	e, err := w.current(name)
	if err != nil {
		return err
	}
	staged, err := w.t.keep(data, w.t.now)
	if err != nil || staged.same(e.Staged) {
		return err
	}
	e.Staged = staged
	if origin != "" && origin != name {
		e.From = origin
	}
	w.stage(name, e)
	return nil
}

func (w stagedWriter) stage(name string, e entry) {
	w.t.set(name, e)
	if e.Staged.exists() && e.Staged.same(e.Base) {
		// The path has no entry now, so a deleted folder above it would hide it.
		w.t.confirmFolders(name)
	}
}

func (w stagedWriter) Mkdir(name string) error {
	if err := w.t.fs.disk.CheckNewNames(name); err != nil {
		return err
	}
	return w.replace(name, version{Folder: true})
}

func (w stagedWriter) Remove(name string, _ bool) error { return w.replace(name, version{}) }

func (w stagedWriter) replace(name string, staged version) error {
	e, err := w.current(name)
	if err == nil {
		w.stage(name, entry{Base: e.Base, Staged: staged})
	}
	return err
}

// origin returns the place on disk of the file now at name, or "" for a new file.
func (w stagedWriter) origin(name string) string {
	switch e := w.index.entries[name]; {
	case e != nil && e.From != "":
		return e.From
	case e == nil || e.Base.isFile():
		return name
	}
	return ""
}
