package staging

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hack-pad/hackpadfs"

	"tabkeel/vfs"
	"tabkeel/vfs/records"
)

// A browser lists neither links nor the names that it refuses. It tells of them in one way
// only: a folder that holds one cannot be removed. So before a folder is moved or deleted,
// its files are set aside, the folder is removed, and then everything is put back.

// aside is the record of that trial, by which the next start puts back what a crash left.
type aside struct {
	Folder string `json:"folder"`
	// Place lies beside the folder and has the same layout, so that a person could put it back too.
	Place string `json:"place"`
	// Folders are those in the folder, parents first.
	Folders []string `json:"folders"`
	// Targets are the new folders of a move, which are made once to see that they can be.
	Targets []string `json:"targets,omitempty"`
}

func (l ledger) asideKey() string { return l.prefix + "aside" }

// tryEmptying fails if the folder at root cannot be removed, or targets cannot be made. Either way it leaves all as it was.
func (t *transaction) tryEmptying(root string, items []vfs.Item, targets []string) error {
	a := aside{Folder: root, Targets: targets, Place: path.Join(path.Dir(root), ".tabkeel-aside-"+strconv.FormatInt(t.now, 36))}
	_, a.Folders = filesAndFolders(items)
	record, err := json.Marshal(a)
	if err == nil {
		err = t.fs.ledger.store.Commit(t.ctx, records.Put(t.fs.ledger.asideKey(), record))
	}
	if err != nil {
		return err
	}
	remade, failure := t.setAside(a, items)
	if err := t.endAside(a); err != nil {
		return fmt.Errorf("files of %s are in %s, until the next start puts them back: %w", root, a.Place, err)
	}
	if failure == nil || len(remade) == 0 || t.fs.config.Medium != vfs.UnixFolder {
		return failure
	}
	files, folders := filesAndFolders(remade)
	failure = fmt.Errorf("%w. To find that out, the browser had to make %s anew, so other accounts may have lost access", failure, someOf(append(folders, files...)))
	if programs := t.fs.disk.ProgramsOnDisk(files); len(programs) > 0 {
		return fmt.Errorf("%w. The attempt may have cost the executable bit of %s; run chmod +x", failure, strings.Join(programs, ", "))
	}
	return failure
}

// someOf names the first few of names, and counts the rest.
func someOf(names []string) string {
	const few = 3
	if slices.Sort(names); len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

// setAside empties and removes the folder. Files that cannot come back with their permission bits go last, and
// one folder at a time, so that a trial that fails has touched few. It returns all that will come back without them.
func (t *transaction) setAside(a aside, items []vfs.Item) (remade []vfs.Item, err error) {
	for _, name := range a.Targets {
		if err := t.fs.config.Workspace.Mkdir(name, vfs.FolderPerm); err != nil {
			return nil, fmt.Errorf("%s was left as it is: %w", a.Folder, err)
		}
	}
	var renamed []string
	copied, late := map[string][]string{}, map[string]bool{}
	files, folders := filesAndFolders(items)
	for _, name := range files {
		if t.fs.config.Medium.Renames(name, name, 1) {
			renamed = append(renamed, name)
			continue
		}
		copied[path.Dir(name)] = append(copied[path.Dir(name)], name)
		for above := path.Dir(name); !late[above]; above = path.Dir(above) {
			late[above] = true
		}
	}
	if err := t.moveAside(a, renamed); err != nil {
		return nil, fmt.Errorf("%s was left as it is: %w", a.Folder, err)
	}
	for _, last := range []bool{false, true} {
		for _, folder := range slices.Backward(folders) {
			if late[folder] != last {
				continue
			}
			for _, name := range copied[folder] {
				remade = append(remade, vfs.Item{Name: path.Join(a.Folder, name)})
			}
			if err := t.moveAside(a, copied[folder]); err != nil {
				return remade, fmt.Errorf("%s was left as it is: %w", a.Folder, err)
			}
			if err := t.removeEmptied(a.Folder, path.Join(a.Folder, folder)); err != nil {
				return remade, err
			}
			remade = append(remade, vfs.Item{Name: path.Join(a.Folder, folder), Folder: true})
		}
	}
	return remade, nil
}

func filesAndFolders(items []vfs.Item) (files, folders []string) {
	for _, it := range items {
		if it.Folder {
			folders = append(folders, it.Name)
		} else {
			files = append(files, it.Name)
		}
	}
	return files, folders
}

func (t *transaction) moveAside(a aside, files []string) error {
	disk, made := t.fs.config.Workspace, map[string]bool{}
	for _, name := range files {
		if folder := path.Dir(name); !made[folder] {
			if err := disk.MkdirAll(path.Join(a.Place, folder), vfs.FolderPerm); err != nil {
				return err
			}
			made[folder] = true
		}
	}
	return t.fs.onEach(t.ctx, files, func(name string) error { return disk.Rename(path.Join(a.Folder, name), path.Join(a.Place, name)) })
}

// onEach runs fn on names, several at once, and stops after the batch in which one fails.
func (f *state) onEach(ctx context.Context, names []string, fn func(name string) error) error {
	for batch := range slices.Chunk(names, sideBySide) {
		if err := f.pause(ctx); err != nil {
			return err
		}
		failures := make(chan error, len(batch))
		each(batch, func(name string) {
			if err := fn(name); err != nil {
				failures <- err
			}
		})
		if len(failures) > 0 {
			return <-failures
		}
	}
	return nil
}

func (t *transaction) removeEmptied(root, name string) error {
	disk := t.fs.config.Workspace
	switch err := disk.Remove(name); {
	case err == nil:
		return nil
	case errors.Is(err, vfs.ErrStorage):
		// A link whose target has been set aside looks like nothing to Chromium, which then gives no cause.
		return vfs.NotWhole(root, name, aLinkOrLock)
	case !errors.Is(err, hackpadfs.ErrNotEmpty) && !errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s was left as it is: %w", root, err)
	}
	if entries, _ := disk.ReadDir(name); len(entries) > 0 {
		return vfs.NotWhole(root, path.Join(name, entries[0].Name()), aNewFile)
	}
	return vfs.NotWhole(root, name, aHiddenOne)
}

// endAside puts everything back, wherever the trial stopped. It can be repeated.
func (t *transaction) endAside(a aside) error {
	ctx, disk := context.WithoutCancel(t.ctx), t.fs.config.Workspace
	items, err := t.fs.tree(ctx, disk, a.Place)
	if err != nil && !vfs.Missing(err) {
		return err
	}
	for _, name := range a.Targets {
		_ = acceptance{t, disk}.removeEmpty(name) // It may never have been made, or be in use by now.
	}
	for _, name := range a.Folders {
		if err := disk.MkdirAll(path.Join(a.Folder, name), vfs.FolderPerm); err != nil && !errors.Is(err, vfs.ErrNotDir) {
			return err
		}
	}
	files, folders := filesAndFolders(items)
	err = t.fs.onEach(ctx, files, func(name string) error { return returnFile(disk, path.Join(a.Place, name), path.Join(a.Folder, name)) })
	if err != nil {
		return err
	}
	for _, name := range slices.Backward(folders) {
		_ = disk.Remove(path.Join(a.Place, name)) // One that stays is reported below.
	}
	if _, err := disk.Stat(a.Place); err == nil {
		t.fs.notify(Notice{"files_set_aside", fmt.Sprintf(
			"%s is left from a move or delete of %s. It holds the earlier version of any file that was written there meanwhile.", a.Place, a.Folder)})
	}
	return t.fs.ledger.store.Commit(ctx, records.Delete(t.fs.ledger.asideKey()))
}

// returnFile moves a file back, unless another has taken its name. A move by copying
// that was cut short leaves the file in both places, and its copy empty or whole.
func returnFile(disk vfs.Backend, place, name string) error {
	there, _, err := vfs.ReadLimited(disk, name)
	switch {
	case errors.Is(err, vfs.ErrIsDir), errors.Is(err, vfs.ErrNotDir), errors.Is(err, vfs.ErrTooLarge):
		return nil
	case vfs.Missing(err):
		return disk.Rename(place, name)
	case err != nil:
		return err
	}
	kept, err := disk.ReadFile(place)
	switch {
	case err != nil:
		return err
	case len(kept) == 0 || bytes.Equal(kept, there):
		return disk.Remove(place)
	case len(there) == 0:
		return disk.Rename(place, name)
	}
	return nil
}

// endTrial puts back what a tab had set aside when it died.
func (t *transaction) endTrial() error {
	if t.fs.config.Medium == vfs.InBrowser {
		return nil
	}
	record, err := t.fs.ledger.store.Get(t.ctx, t.fs.ledger.asideKey())
	if record == nil || err != nil {
		return err
	}
	var a aside
	if json.Unmarshal(record, &a) != nil || vfs.CheckNames(a.Folder, a.Place) != nil {
		return damaged("aside")
	}
	if err := t.endAside(a); err != nil {
		return fmt.Errorf("a move or delete of %s was cut short, and its files are still in %s: %w", a.Folder, a.Place, err)
	}
	t.written = append(t.written, a.Folder)
	t.fs.notify(Notice{"accept_rolled_back", "A move or delete of " + a.Folder + " was cut short, and has been rolled back."})
	return nil
}

func (f *state) notify(notice Notice) {
	f.noticesMu.Lock()
	defer f.noticesMu.Unlock()
	f.notices = append(f.notices, notice)
}
