package staging

import (
	"cmp"
	"path"

	"tabkeel/vfs/flags"
)

// flagDatabases warns of the changes to databases that are in use. It looks at the disk each
// time, since a program may start after the change was staged.
func (f *state) flagDatabases(changes []Change) {
	listed, present := map[string]bool{}, map[string]bool{}
	onDisk := func(name string) bool {
		if folder := path.Dir(name); !listed[folder] {
			listed[folder] = true
			entries, _ := f.config.Workspace.ReadDir(folder) // A folder that is only staged holds no database.
			for _, entry := range entries {
				present[path.Join(folder, entry.Name())] = !entry.IsDir()
			}
		}
		return present[name]
	}
	for i, change := range changes {
		// An edit of ordinary text, the usual change, costs no listing.
		if name := cmp.Or(change.From, change.Path); len(change.Hunks) == 0 || flags.NamesDatabase(name) {
			if flag, inUse := flags.DatabaseInUse(name, onDisk); inUse {
				changes[i].Flags = append(change.Flags, flag)
			}
		}
	}
}
