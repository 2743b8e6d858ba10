package repo

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxSymbolicRefs is how long a chain of refs to refs git follows.
const maxSymbolicRefs = 5

func (r *Repo) readHead() (err error) {
	var name string
	if name, r.Head, err = r.follow("HEAD"); name != "HEAD" {
		r.Branch = name
	} else if err == nil && r.Head.IsZero() {
		return damaged(".git/HEAD", fs.ErrNotExist)
	}
	return err
}

// follow returns the ref at the end of a chain, and its object, which is zero if there is no such ref.
func (r *Repo) follow(name string) (string, plumbing.Hash, error) {
	for range maxSymbolicRefs {
		if name != "HEAD" && (!strings.HasPrefix(name, "refs/") || !fs.ValidPath(name) || strings.Contains(name, `\`)) {
			break
		}
		data, err := r.optional(".git/" + name)
		if err != nil {
			return name, plumbing.ZeroHash, err
		}
		if data == nil {
			packed, err := r.packedRefs()
			return name, packed[name], err
		}
		value := strings.TrimSpace(string(data))
		if plumbing.IsHash(value) {
			return name, plumbing.NewHash(value), nil
		}
		target, symbolic := strings.CutPrefix(value, "ref:")
		if !symbolic {
			break
		}
		name = strings.TrimSpace(target)
	}
	return name, plumbing.ZeroHash, damaged("the ref "+name, errors.New("it leads to no object"))
}

func (r *Repo) readPackedRefs() (map[string]plumbing.Hash, error) {
	data, err := r.optional(".git/packed-refs")
	refs := map[string]plumbing.Hash{}
	for line := range strings.Lines(string(data)) {
		if hash, name, ok := strings.Cut(strings.TrimSpace(line), " "); ok && plumbing.IsHash(hash) {
			refs[name] = plumbing.NewHash(hash)
		}
	}
	return refs, err
}
