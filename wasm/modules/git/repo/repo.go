// Package repo works on the git repository at the root of a workspace.
package repo

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // Git's names for objects are SHA-1.
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/text"
)

// Repo is a repository as it is during one job.
type Repo struct {
	Disk vfs.Backend
	// Config is .git/config alone: a page cannot see the user's or the system's.
	Config *config.Config
	// Branch is the full name of the ref that HEAD is on, or "" if HEAD is detached.
	Branch string
	// Head is zero on a branch that has no commit yet.
	Head plumbing.Hash

	ctx        context.Context
	yield      func()
	packedRefs func() (map[string]plumbing.Hash, error)
	objects    objects
	attributes attributeFiles
}

// Open finds the repository, and refuses by name one that it would misread. yield may be nil.
func Open(ctx context.Context, disk vfs.Backend, yield func()) (*Repo, error) {
	r := &Repo{Disk: disk, Config: config.New(), ctx: ctx, yield: yield}
	r.packedRefs = sync.OnceValues(r.readPackedRefs)
	switch info, err := disk.Stat(".git"); {
	case missing(err):
		return nil, tools.Fail(tools.NotFound, "The workspace has no .git folder, so it is not the root of a repository.",
			"Ask the user to open the repository's top folder, or to run git init. Bare repositories are not supported.")
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, unsupported("a linked worktree or a submodule (its .git is a file)")
	}
	source, err := r.optionalText(".git/config")
	if err != nil {
		return nil, err
	}
	if err = config.NewDecoder(strings.NewReader(source)).Decode(r.Config); err != nil {
		return nil, damaged(".git/config", errors.New("its syntax is not understood")) // The cause may quote a password.
	}
	if err = r.checkSupport(); err != nil {
		return nil, err
	}
	return r, r.readHead()
}

func (r *Repo) checkSupport() error {
	for _, option := range r.Config.Section("extensions").Options {
		switch key := strings.ToLower(option.Key); {
		case key == "objectformat" && option.Value != "sha1":
			return unsupported("a SHA-256 repository")
		case key == "refstorage" && option.Value != "files":
			return unsupported("a repository with reftable refs")
		case !slices.Contains([]string{"objectformat", "refstorage", "noop", "partialclone", "preciousobjects", "worktreeconfig", "relativeworktrees"}, key):
			return unsupported("a repository with extensions." + option.Key)
		}
	}
	if r.enabled("bare") || r.core("worktree") != "" {
		return unsupported("a bare repository, or one whose core.worktree is elsewhere")
	}
	alternates, err := r.optional(".git/objects/info/alternates")
	if len(bytes.TrimSpace(alternates)) > 0 {
		return unsupported("a repository with alternates (objects in another folder)")
	}
	return err
}

func (r *Repo) core(key string) string { return strings.ToLower(r.Config.Section("core").Option(key)) }

func (r *Repo) enabled(key string) bool {
	return r.Config.Section("core").HasOption(key) && slices.Contains([]string{"", "true", "yes", "on", "1"}, r.core(key))
}

// Index reads the index, and says when it was written. A repository without one has an empty one.
func (r *Repo) Index() (*index.Index, time.Time, error) {
	idx := &index.Index{Version: 2}
	info, err := r.Disk.Stat(".git/index")
	if missing(err) {
		return idx, time.Time{}, nil
	} else if err != nil {
		return nil, time.Time{}, err
	}
	data, err := r.Disk.ReadFile(".git/index")
	if err != nil {
		return nil, time.Time{}, err
	}
	// index.skipHash leaves zeros in the place of the checksum.
	if end := len(data) - sha1.Size; end > 0 && plumbing.Hash(data[end:]).IsZero() {
		sum := sha1.Sum(data[:end]) //nolint:gosec // See the import.
		copy(data[end:], sum[:])
	}
	if err = index.NewDecoder(bytes.NewReader(data)).Decode(idx); errors.Is(err, index.ErrUnknownExtension) {
		return nil, time.Time{}, unsupported("a repository with a split index or a sparse index")
	} else if err != nil {
		return nil, time.Time{}, damaged(".git/index", err)
	}
	return idx, info.ModTime(), nil
}

// InProgress names the operation that git is in the middle of, or gives "".
func (r *Repo) InProgress() string {
	for _, mark := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := r.Disk.Stat(".git/" + mark[0]); err == nil {
			return mark[1]
		}
	}
	return ""
}

// pause lets the event loop run, and reports a job that was stopped.
func (r *Repo) pause() error {
	if r.yield != nil {
		r.yield()
	}
	return r.ctx.Err()
}

// optional reads a file that need not exist.
func (r *Repo) optional(name string) ([]byte, error) {
	data, err := r.Disk.ReadFile(name)
	if missing(err) || errors.Is(err, vfs.ErrIsDir) {
		return nil, nil
	}
	return data, err
}

func (r *Repo) optionalText(name string) (string, error) {
	data, err := r.optional(name)
	if decoded, _, undecodable := text.Decode(data); undecodable == nil {
		return decoded, err
	}
	return string(data), err
}

func missing(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, vfs.ErrNotDir) }

func unsupported(what string) error {
	return tools.Fail(tools.Unavailable, "This is "+what+", which the git tools do not support.", "Ask the user to run git themselves.")
}

func damaged(what string, cause error) error {
	return tools.Fail(tools.Failed, fmt.Sprintf("Cannot read %s: %v.", what, cause), "Try once more, then ask the user to run git fsck.")
}
