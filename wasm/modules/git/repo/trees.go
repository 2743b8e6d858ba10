package repo

import (
	"errors"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"tabkeel/vfs"
)

// Version is a file as a tree or the index has it. The zero value is no file.
type Version struct {
	Mode filemode.FileMode
	Hash plumbing.Hash
}

func (v Version) exists() bool { return v.Mode != filemode.Empty }

func (v Version) isSubmodule() bool { return v.Mode == filemode.Submodule }

// FilesAt lists a commit's files at or under root, by path. The zero hash has none.
func (r *Repo) FilesAt(hash plumbing.Hash, root string) (map[string]Version, error) {
	files := map[string]Version{}
	if hash.IsZero() {
		return files, nil
	}
	commit, err := r.CommitAt(hash)
	if err != nil {
		return nil, err
	}
	return files, r.compareTrees(plumbing.ZeroHash, commit.TreeHash, "", root, func(name string, _, after Version) { files[name] = after })
}

// compareTrees visits the files at or under root that differ, and reads no folder that is the same on both sides.
func (r *Repo) compareTrees(before, after plumbing.Hash, prefix, root string, visit func(name string, before, after Version)) error {
	if before == after {
		return nil
	}
	if strings.Count(prefix, "/") > maxTreeDepth {
		return damaged("the tree "+after.String(), errors.New("its folders nest too deeply"))
	}
	files, folders := map[string][2]Version{}, map[string][2]Version{}
	for side, hash := range []plumbing.Hash{before, after} {
		entries, err := r.TreeAt(hash)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			kind, name := files, prefix+entry.Name
			if entry.Mode == filemode.Dir {
				kind = folders
			}
			pair := kind[name]
			pair[side] = Version{entry.Mode, entry.Hash}
			kind[name] = pair
		}
	}
	for name, pair := range files {
		if pair[0] != pair[1] && vfs.Within(name, root) {
			visit(name, pair[0], pair[1])
		}
	}
	for name, pair := range folders {
		if vfs.Within(name, root) || vfs.Within(root, name) {
			if err := r.compareTrees(pair[0].Hash, pair[1].Hash, name+"/", root, visit); err != nil {
				return err
			}
		}
	}
	return nil
}
