package vfs

import (
	"bytes"
	"path"
	"slices"

	"tabkeel/vfs/gitindex"
)

// A browser can neither read nor set permission bits, so a file that it makes anew is not executable.

const (
	shellTypes = " sh bash zsh ksh csh tcsh fish command run appimage "
	// scriptTypes are worth opening to see whether they start as a program does.
	scriptTypes = " py pl rb js mjs cjs ts php lua tcl awk cgi bin out "
)

// Programs returns those of names that are executable, as git's index says or else as they look.
func (d Disk) Programs(names []string, starts func(name string) bool) (found []string) {
	if d.Medium != UnixFolder || len(names) == 0 {
		return nil
	}
	around := names[0]
	for _, name := range names {
		for !Within(name, around) {
			around = path.Dir(around)
		}
	}
	tracked, _ := d.Tracked(around) // Without the index, the looks decide.
	modes := make(map[string]gitindex.Mode, len(tracked))
	for _, file := range tracked {
		modes[file.Name] = file.Mode
	}
	for _, name := range names {
		d.Yield()
		if mode := modes[name]; mode == gitindex.Executable || mode == 0 && hasType(name, shellTypes) ||
			(typeOf(name) == "" || hasType(name, shellTypes+scriptTypes)) && starts(name) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found
}

// StartsAsProgram knows scripts, ELF and Mach-O.
func StartsAsProgram(data []byte) bool {
	return slices.ContainsFunc([]string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, func(start string) bool {
		return bytes.HasPrefix(data, []byte(start))
	})
}

// ProgramsOnDisk is Programs for files that it can open itself.
func (d Disk) ProgramsOnDisk(names []string) []string {
	return d.Programs(names, func(name string) bool {
		data, _, _ := ReadLimited(d, name)
		return StartsAsProgram(data)
	})
}

// IsProgram reports a file on disk that is executable, as far as a browser can tell.
func (v *View) IsProgram(p Path) bool {
	return p.Store == Workspace && len(v.stores.Disk.ProgramsOnDisk([]string{p.Name})) > 0
}
