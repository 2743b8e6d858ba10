package staging

import (
	"path"
	"strings"
	"time"

	"tabkeel/vfs"
	"tabkeel/vfs/staging/ledger"
	"tabkeel/vfs/text"
)

// clockTick is the usual most by which a file's time lags behind the clock.
const clockTick = 20 * time.Millisecond

// stagedWriter turns writes to the workspace into entries.
type stagedWriter struct {
	overlay
	t *transaction
	// caughtUp holds the paths that have been set against the disk, and untouched what it held at those with no entry.
	caughtUp  map[string]bool
	untouched map[string]ledger.Entry
}

// current returns the entry of name. For an untouched path it makes one, with
// the disk's present content as its base.
func (w stagedWriter) current(name string) (ledger.Entry, error) {
	if err := w.catchUp(name); err != nil {
		return ledger.Entry{}, err
	}
	if e := w.index.Entries[name]; e != nil {
		return *e, nil
	}
	if _, err := w.find(name); vfs.Missing(err) {
		return ledger.Entry{}, nil
	} else if err != nil {
		return ledger.Entry{}, err
	}
	if e, known := w.untouched[name]; known {
		return e, nil
	}
	if err := w.checkSpelling(name); err != nil {
		return ledger.Entry{}, err
	}
	data, info, err := vfs.ReadLimited(w.disk, name)
	base := ledger.Version{Folder: true}
	switch {
	case vfs.Missing(err):
		base, err = ledger.Version{}, nil
	case info != nil && info.IsDir():
		err = nil
	case err == nil:
		base, err = w.keepBase(data, info.ModTime())
	}
	if err == nil {
		w.untouched[name] = ledger.Entry{Base: base, Staged: base}
	}
	return w.untouched[name], err
}

// keepBase stores a file from the disk.
func (w stagedWriter) keepBase(data []byte, modified time.Time) (ledger.Version, error) {
	if time.Since(modified) < clockTick {
		return w.t.Keep(data, 0) // Another save could still get the same time.
	}
	return w.t.Keep(data, modified.UnixMilli())
}

// holds judges by the very read that becomes the change's base, so no outside save can come between them.
func (w stagedWriter) holds(name string, data []byte) (bool, error) {
	e, err := w.current(name)
	if data == nil {
		return !e.Staged.IsFile(), err
	}
	return e.Staged.Hash == vfs.Hash(data), err
}

// checkSpelling refuses to stage "README.MD" where the disk takes it for its
// "readme.md": one file would have two states. The same goes for the two Unicode
// forms of an accent. Only a name that may be such an alias pays for a listing.
func (w stagedWriter) checkSpelling(name string) error {
	for ; name != "." && w.index.Nodes[name] == nil; name = path.Dir(name) {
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
	if !text.IsASCII(name) {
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
	if err := w.t.ws.disk.CheckNewNames(name); err != nil {
		return err
	}
	e, err := w.current(name)
	if err != nil {
		return err
	}
	staged, err := w.t.Keep(data, w.t.Now)
	if err != nil || staged.Same(e.Staged) {
		return err
	}
	e.Staged = staged
	if origin != "" && origin != name {
		e.From = origin
	}
	w.stage(name, e)
	return nil
}

func (w stagedWriter) stage(name string, e ledger.Entry) {
	w.t.Set(name, e)
	if e.Staged.Exists() && e.Staged.Same(e.Base) {
		// The path has no entry now, so a deleted folder above it would hide it.
		w.t.ConfirmFolders(name)
	}
}

func (w stagedWriter) Mkdir(name string) error {
	if err := w.t.ws.disk.CheckNewNames(name); err != nil {
		return err
	}
	return w.replace(name, ledger.Version{Folder: true})
}

func (w stagedWriter) Remove(name string, _ bool) error { return w.replace(name, ledger.Version{}) }

func (w stagedWriter) replace(name string, staged ledger.Version) error {
	e, err := w.current(name)
	if err == nil {
		w.stage(name, ledger.Entry{Base: e.Base, Staged: staged})
	}
	return err
}

// origin returns the place on disk of the file now at name, or "" for a new file.
func (w stagedWriter) origin(name string) string {
	switch e := w.index.Entries[name]; {
	case e != nil && e.From != "":
		return e.From
	case e == nil || e.Base.IsFile():
		return name
	}
	return ""
}

// catchUp puts the change staged at name on what the disk holds today, if the
// two merge. It looks once, so that a transaction sees one version of each file.
func (w stagedWriter) catchUp(name string) error {
	if w.caughtUp[name] {
		return nil
	}
	w.caughtUp[name] = true
	l, err := w.latest(name)
	if err != nil || l.merged == nil {
		return err
	}
	source, e := w.index.SourceOf(name), *w.index.Entries[name]
	base, err := w.keepBase(l.disk.data, time.UnixMilli(l.disk.Time))
	if err != nil {
		return err
	}
	if e.Staged, err = w.t.Keep(l.merged, w.t.Now); err != nil {
		return err
	}
	if source == name {
		e.Base = base
	} else {
		w.t.Set(source, ledger.Entry{Base: base})
	}
	w.stage(name, e)
	return nil
}

func (w stagedWriter) ReadFile(name string) ([]byte, error) {
	if err := w.catchUp(name); err != nil {
		return nil, err
	}
	return w.overlay.ReadFile(name)
}
