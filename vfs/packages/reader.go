package packages

import (
	"io/fs"
	"path"
	"time"

	"tabkeel/vfs"
	"tabkeel/vfs/wholefile"
)

// reader is the workspace with its additions.
type reader struct {
	*additions
	workspace vfs.Reader
}

func folderInfo(name string) fs.FileInfo {
	return wholefile.Info(path.Base(name), 0, time.Time{}, true)
}

// source gives what holds a name, and the name there.
func (r reader) source(name string) (vfs.Reader, string, place, error) {
	at, err := r.follow(name)
	if err != nil || at.pack == "" {
		return r.workspace, at.name, at, err
	}
	opened, err := r.once("pack "+at.pack, func() (any, error) { return r.store.open(at.pack) })
	source, _ := opened.(vfs.Reader)
	return source, at.inside, at, err
}

func (r reader) Stat(name string) (fs.FileInfo, error) {
	source, inside, at, err := r.source(name)
	if err != nil {
		return nil, err
	}
	info, err := source.Stat(inside)
	if err == nil && info.IsDir() && inside != name || vfs.Missing(err) && r.holdsAdditions(at) {
		return folderInfo(name), nil
	}
	return info, err
}

func (r reader) ReadFile(name string) ([]byte, error) {
	source, inside, at, err := r.source(name)
	if err != nil {
		return nil, err
	}
	data, err := source.ReadFile(inside)
	if vfs.Missing(err) && r.holdsAdditions(at) {
		err = vfs.ErrIsDir
	}
	return data, err
}

// ReadDir gives the entries in no order.
func (r reader) ReadDir(name string) ([]fs.DirEntry, error) {
	source, inside, at, err := r.source(name)
	if err != nil {
		return nil, err
	}
	entries, err := source.ReadDir(inside)
	if err != nil && !vfs.Missing(err) || !r.holdsAdditions(at) {
		return entries, err
	}
	shown := map[string]bool{}
	for _, entry := range entries {
		shown[entry.Name()] = true
	}
	tables, err := r.tables(at.name)
	for _, t := range tables {
		for base, what := range t[at.name] {
			if shown[base] {
				continue
			}
			entry := fs.FileInfoToDirEntry(folderInfo(base))
			if shown[base] = true; what.target != "" {
				entry = vfs.AddedEntry{DirEntry: entry}
			}
			entries = append(entries, entry)
		}
	}
	return entries, err
}
