package repo

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"tabkeel/vfs"
)

// spareLinks leaves out the files that only seem deleted, because a symbolic link has taken their place or their folder's.
func (p *planner) spareLinks() error {
	var spared []string
	kinds := map[string]nameKind{}
	for _, name := range slices.Sorted(maps.Keys(p.chosen)) {
		if c := p.chosen[name]; !c.isDeletion() || c.fromIndex {
			continue
		}
		kind, err := p.kindOf(name, kinds)
		if err = cmp.Or(err, p.pause()); err != nil {
			return err
		}
		if kind == unseen {
			delete(p.chosen, name)
			spared = append(spared, name)
		}
	}
	if len(spared) > 0 {
		p.note("Left out, as a symbolic link seems to have taken their place, and a browser cannot read one: " + some(spared) + ".")
	}
	return nil
}

type nameKind int

const (
	vacant nameKind = iota + 1
	aFolder
	unseen
)

// kindOf says what stands where a tracked file was. Chromium answers "not found" for
// a link as for nothing, and only a refusal to create the name tells them apart. So
// this makes an empty folder for a moment, which git would overlook if it stayed.
func (r *Repo) kindOf(name string, known map[string]nameKind) (kind nameKind, err error) {
	if name == "." || known[name] != 0 {
		return cmp.Or(known[name], aFolder), nil
	}
	defer func() { known[name] = kind }()
	if above, err := r.kindOf(path.Dir(name), known); above != aFolder || err != nil {
		return above, err
	}
	switch info, err := r.Disk.Stat(name); {
	case err == nil && info.IsDir():
		return aFolder, nil
	case !errors.Is(err, fs.ErrNotExist):
		return vacant, err
	}
	if err := r.Disk.Mkdir(name, 0o777); errors.Is(err, vfs.ErrBadPath) || errors.Is(err, fs.ErrExist) {
		return unseen, nil
	} else if err != nil {
		return vacant, err
	}
	return vacant, r.Disk.Remove(name)
}
