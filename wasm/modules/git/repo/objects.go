package repo

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"

	"tabkeel/tools"
	"tabkeel/vfs"
)

const (
	packFolder = ".git/objects/pack"
	// maxTreeDepth is git's own limit on the nesting of folders.
	maxTreeDepth = 2048
)

// objects are the open packs. go-git's readers take one caller at a time.
type objects struct {
	mu     sync.Mutex
	opened bool
	packs  []*packfile.Packfile
}

// openPacks needs r.objects.mu.
func (r *Repo) openPacks() ([]*packfile.Packfile, error) {
	if r.objects.opened {
		return r.objects.packs, nil
	}
	entries, err := r.Disk.ReadDir(packFolder)
	if err != nil && !missing(err) {
		return nil, err
	}
	var packs []*packfile.Packfile
	recent := cache.NewObjectLRU(32 * cache.MiByte)
	for _, entry := range entries {
		stem, ok := strings.CutSuffix(path.Join(packFolder, entry.Name()), ".idx")
		if !ok {
			continue
		}
		pack, err := openPieces(r.Disk, stem+".pack")
		if missing(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		source, err := openPieces(r.Disk, stem+".idx")
		idx := idxfile.NewMemoryIndex()
		if err == nil {
			err = idxfile.NewDecoder(source).Decode(idx)
		}
		if err != nil {
			return nil, damaged(stem+".idx", err)
		}
		packs = append(packs, packfile.NewPackfileWithCache(idx, nil, pack, recent, 0))
	}
	r.objects.opened, r.objects.packs = true, packs
	return packs, nil
}

// Object reads a packed or loose object of at most vfs.MaxFileSize bytes.
func (r *Repo) Object(hash plumbing.Hash) (plumbing.EncodedObject, error) {
	if err := r.pause(); err != nil {
		return nil, err
	}
	found, err := r.packed(hash)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		found, err = r.loose(hash)
	}
	switch {
	case missing(err):
		return nil, tools.Fail(tools.NotFound, "The repository lacks the object "+hash.String()+".",
			"A partial or shallow clone leaves objects out, and these tools fetch none. Ask the user to run git themselves.")
	case err != nil && !errors.Is(err, vfs.ErrTooLarge):
		return nil, damaged("the object "+hash.String(), err)
	}
	return found, err
}

func (r *Repo) packed(hash plumbing.Hash) (plumbing.EncodedObject, error) {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	packs, err := r.openPacks()
	if err != nil {
		return nil, err
	}
	for _, pack := range packs {
		if offset, err := pack.FindOffset(hash); err == nil {
			if size, err := pack.GetSizeByOffset(offset); err == nil && size > vfs.MaxFileSize {
				return nil, vfs.ErrTooLarge
			}
			return pack.Get(hash)
		}
	}
	return nil, plumbing.ErrObjectNotFound
}

func (r *Repo) loose(hash plumbing.Hash) (plumbing.EncodedObject, error) {
	name := hash.String()
	data, err := r.Disk.ReadFile(".git/objects/" + name[:2] + "/" + name[2:])
	if err != nil {
		return nil, err
	}
	reader, err := objfile.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	kind, size, err := reader.Header()
	if err == nil && size > vfs.MaxFileSize {
		err = vfs.ErrTooLarge
	}
	found := &plumbing.MemoryObject{}
	if err == nil {
		found.SetType(kind)
		_, err = io.Copy(found, reader)
	}
	return found, errors.Join(err, reader.Close())
}

// Blob reads a file's content.
func (r *Repo) Blob(hash plumbing.Hash) ([]byte, error) {
	found, err := r.Object(hash)
	if err != nil {
		return nil, err
	}
	reader, err := found.Reader()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// CommitAt reads a commit. Its methods that lead to other objects cannot be used.
func (r *Repo) CommitAt(hash plumbing.Hash) (*object.Commit, error) {
	commit := &object.Commit{}
	return commit, r.decode(hash, commit)
}

// TreeAt reads the entries of one folder. The zero hash has none.
func (r *Repo) TreeAt(hash plumbing.Hash) ([]object.TreeEntry, error) {
	if hash.IsZero() {
		return nil, nil
	}
	tree := &object.Tree{}
	err := r.decode(hash, tree)
	return tree.Entries, err
}

func (r *Repo) decode(hash plumbing.Hash, into object.Object) error {
	found, err := r.Object(hash)
	if err != nil {
		return err
	}
	if err = into.Decode(found); err != nil {
		return damaged("the "+into.Type().String()+" "+hash.String(), err)
	}
	return nil
}
