package staging

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"tabkeel/vfs"
	"tabkeel/vfs/records"
)

// This file takes staged changes out of a workspace, open or not, and into another.

// FolderSide stands for a folder where a StagedPath names a file's bytes.
const FolderSide = "folder"

// StagedPath is what is staged at one path. A move has one for each of its ends.
type StagedPath struct {
	Path string `json:"path"`
	// From is where on disk a moved file came from.
	From string `json:"from,omitempty"`
	// Base and Staged are the hash of a file, "folder", or absent for nothing.
	Base   string `json:"base,omitempty"`
	Staged string `json:"staged,omitempty"`
}

func (v version) side() string {
	if v.Folder {
		return FolderSide
	}
	return v.Hash
}

// StoredChanges reads what is staged in the workspace of an id, and counts the changes that a review would list.
func StoredChanges(ctx context.Context, store records.Store, id string) (paths []StagedPath, changes int, err error) {
	l, x := newLedger(vfs.Config{ID: id, Records: store, Yield: func() {}}), newIndex()
	stored, err := l.head(ctx)
	if x.head.History = stored.History; err == nil { // The history passes for known, and is not read.
		x, err = l.catchUp(ctx, x)
	}
	if err != nil {
		return nil, 0, err
	}
	for _, name := range slices.Sorted(maps.Keys(x.entries)) {
		e := x.entries[name]
		paths = append(paths, StagedPath{name, e.From, e.Base.side(), e.Staged.side()})
	}
	return paths, len(x.units()), nil
}

// StoredBytes returns the file that a StagedPath names, from its workspace's blobs.
func StoredBytes(store vfs.Backend, hash string) ([]byte, error) {
	if hash == vfs.Hash(nil) {
		return []byte{}, nil
	}
	data, err := store.ReadFile(hash)
	if vfs.Missing(err) || err == nil && vfs.Hash(data) != hash {
		return nil, errBlobLost
	}
	return data, err
}

// Import stages what StoredChanges gave. The bytes of p's sides that are files are base and staged.
// It returns fs.ErrExist if a change is staged in its way.
func (f *Changes) Import(ctx context.Context, p StagedPath, base, staged []byte) error {
	names := []string{p.Path}
	if p.From != "" {
		names = append(names, p.From)
	}
	return f.direct(ctx, func(t *transaction) (err error) {
		side := func(kind string, data []byte, modified int64) (v version) {
			if v.Folder = kind == FolderSide; kind != "" && !v.Folder && err == nil {
				if err = vfs.CheckSize(int64(len(data))); err == nil {
					v, err = t.keep(data, modified)
				}
			}
			return v
		}
		e := entry{Base: side(p.Base, base, 0), Staged: side(p.Staged, staged, t.now), From: p.From}
		if err == nil && f.index.obstructs(p.Path, e.Staged) {
			err = fmt.Errorf("%w: another change is staged there", fs.ErrExist)
		}
		if err == nil {
			t.set(p.Path, e)
		}
		return vfs.PathError("stage", p.Path, err)
	}, names...)
}

// obstructs reports whether staging v at name would replace a change, or put something inside a file.
func (x *index) obstructs(name string, v version) bool {
	if n := x.nodes[name]; n != nil && (n.entry != nil || v.isFile() && n.live > 0) {
		return true
	}
	for above := path.Dir(name); v.exists() && above != "."; above = path.Dir(above) {
		if n := x.nodes[above]; n != nil && n.isFile() {
			return true
		}
	}
	return false
}
