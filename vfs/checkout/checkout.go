// Package checkout reads what git knows about a working tree: the files that it
// tracks, and its settings. It reads neither objects nor refs.
package checkout

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/hack-pad/hackpadfs"

	"tabkeel/vfs/gitindex"
	"tabkeel/vfs/text"
)

// Disk is the folder that holds the checkouts.
type Disk interface {
	Stat(name string) (fs.FileInfo, error)
	ReadFile(name string) ([]byte, error)
}

// Checkout is one working tree. It is never altered.
type Checkout struct {
	// Root is the folder that holds .git.
	Root string
	// Index has names below Root. It is empty if git's own folder lies outside the disk.
	Index *gitindex.Index
}

// Cache keeps each index until its size or time changes. The zero value is ready, and safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	indexes map[string]cachedIndex
}

type cachedIndex struct {
	size, modified int64
	index          *gitindex.Index
}

// Around returns the innermost checkout that holds name, or whose root it is. It is nil if there is none.
func (c *Cache) Around(disk Disk, name string) (*Checkout, error) {
	for ; ; name = path.Dir(name) {
		if found, err := c.At(disk, name); found != nil || err != nil || name == "." {
			return found, err
		}
	}
}

// At returns the checkout whose root is that folder, or nil.
func (c *Cache) At(disk Disk, root string) (*Checkout, error) {
	own := path.Join(root, ".git")
	info, err := disk.Stat(own)
	if missing(err) {
		return nil, nil //nolint:nilnil // Most folders are no checkout.
	} else if err != nil {
		return nil, err
	}
	found, common := &Checkout{Root: root, Index: &gitindex.Index{}}, own
	if !info.IsDir() {
		if own, common, err = follow(disk, root); own == "" || err != nil {
			return found, err
		}
	}
	source, err := optional(disk, common+"/config")
	if err != nil {
		return nil, err
	}
	settings, _ := ParseSettings(source) // What comes before a mistake still counts.
	found.Index, err = c.index(disk, own, settings)
	return found, err
}

// follow finds git's folder for a submodule or a linked worktree, whose .git is a file that
// names it, and the folder that it shares with other worktrees. Both are "" if out of reach.
func follow(disk Disk, root string) (own, common string, err error) {
	pointer, err := optional(disk, path.Join(root, ".git"))
	target, ok := strings.CutPrefix(strings.ReplaceAll(strings.TrimSpace(pointer), `\`, "/"), "gitdir: ")
	if !ok {
		return "", "", err
	}
	if own = path.Join(root, target); absolute(target) {
		own = locate(disk, root, target)
	}
	if !fs.ValidPath(own) {
		return "", "", nil
	}
	shared, err := optional(disk, own+"/commondir")
	if common = path.Join(own, strings.TrimSpace(shared)); !fs.ValidPath(common) {
		common = own
	}
	return own, common, err
}

func absolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.Index(name, ":/") == 1
}

// locate finds a linked worktree's absolute path on a disk that does not know its
// own. The right end of the path leads to a folder that points back at root.
func locate(disk Disk, root, target string) string {
	for rest := target; strings.Contains(rest, "/"); {
		_, rest, _ = strings.Cut(rest, "/")
		back, err := disk.ReadFile(rest + "/gitdir")
		if err == nil && strings.TrimSpace(string(back)) == strings.TrimSuffix(target, rest)+path.Join(root, ".git") {
			return rest
		}
	}
	return ""
}

func (c *Cache) index(disk Disk, folder string, settings Settings) (*gitindex.Index, error) {
	name := folder + "/index"
	info, err := disk.Stat(name)
	if missing(err) {
		return &gitindex.Index{}, nil
	} else if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.indexes[name]
	if known.index != nil && known.size == info.Size() && known.modified == info.ModTime().UnixNano() {
		return known.index, nil
	}
	data, err := disk.ReadFile(name)
	if err != nil {
		return nil, err
	}
	hashSize := 20
	if settings["extensions.objectformat"] == "sha256" {
		hashSize = 32
	}
	index, err := gitindex.Parse(data, hashSize, func(shared string) ([]byte, error) { return disk.ReadFile(folder + "/" + shared) })
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	if c.indexes == nil {
		c.indexes = map[string]cachedIndex{}
	}
	c.indexes[name] = cachedIndex{info.Size(), info.ModTime().UnixNano(), index}
	return index, nil
}

// optional reads the text of a file that need not exist.
func optional(disk Disk, name string) (string, error) {
	data, err := disk.ReadFile(name)
	if missing(err) || errors.Is(err, hackpadfs.ErrIsDir) {
		return "", nil
	}
	if decoded, _, undecodable := text.Decode(data); undecodable == nil {
		return decoded, err
	}
	return string(data), err // Git reads bytes, so a comment in Latin-1 spoils nothing.
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, hackpadfs.ErrNotDir)
}
