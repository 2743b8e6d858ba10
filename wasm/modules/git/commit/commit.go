// Package commit adds one commit to a repository. It is the only code that writes to .git.
package commit

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/gitindex"
)

// ErrNothing says that the commit would change no file.
var ErrNothing = errors.New("nothing to commit")

// Source is where the committed version of a file comes from.
type Source int

// The sources.
const (
	// Disk is the file in the folder.
	Disk Source = iota
	// Index is what the user gave `git add` or `git rm`.
	Index
	// Deleted is no file.
	Deleted
)

// Request is a commit to make.
type Request struct {
	Message     string
	Name, Email string
	When        time.Time
	Files       map[string]Source
}

// Repository is what a commit reads. Its Head is as it was when the files were chosen.
type Repository struct {
	// Folder is the working tree, with .git in it.
	Folder vfs.Backend
	// Tree reads one folder. The zero hash has no entries.
	Tree func(plumbing.Hash) ([]object.TreeEntry, error)
	Head Head
	// Root is the head's tree, or zero.
	Root plumbing.Hash
	// Current reads the head anew.
	Current func() (Head, error)
	// ParseIndex reads the bytes of the index.
	ParseIndex func(data []byte) (*gitindex.Index, error)
	// Clean turns a file's bytes into those that git stores.
	Clean func(name string, data []byte) ([]byte, error)
	// PlainLinks says that symbolic links are checked out as files that hold their targets.
	PlainLinks bool
	// Reflog says that .git/logs exists, so that the commit can be logged there.
	Reflog bool
}

// Head is what is checked out. Ref is "HEAD" if no branch is, and Commit is zero before the first commit.
type Head struct {
	Ref    string
	Commit plumbing.Hash
}

type writer struct {
	Repository
	ctx     context.Context
	dir     gitDir
	deflate *zlib.Writer
	changed []string
}

// Write stores the objects, then moves the branch, then replaces the index, so
// that the repository is valid wherever it is cut short. It gives the files that the commit changes.
func Write(ctx context.Context, repository Repository, request Request) (hash plumbing.Hash, files []string, err error) {
	w := &writer{Repository: repository, ctx: ctx, dir: gitDir{repository.Folder}}
	if err := cmp.Or(allow(w.Head.Ref), w.dir.unlocked("index")); err != nil {
		return hash, nil, err
	}
	before, err := w.dir.read("index")
	if err != nil {
		return hash, nil, err
	}
	entries, tree, err := w.stage(before, request)
	if err != nil {
		return hash, nil, err
	}
	signature := fmt.Sprintf("%s <%s> %d %s", request.Name, request.Email, request.When.Unix(), request.When.Format("-0700"))
	parent, action := "", "commit (initial)"
	if !w.Head.Commit.IsZero() {
		parent, action = "parent "+w.Head.Commit.String()+"\n", "commit"
	}
	hash, err = w.store(plumbing.CommitObject, fmt.Appendf(nil, "tree %s\n%sauthor %s\ncommitter %[3]s\n\n%s\n", tree, parent, signature, request.Message))
	if err != nil {
		return hash, nil, err
	}
	slices.Sort(w.changed)
	subject, _, _ := strings.Cut(request.Message, "\n")
	logLine := fmt.Sprintf("%s %s %s\t%s: %s\n", w.Head.Commit, hash, signature, action, subject)
	return hash, w.changed, w.publish(hash, logLine, before, entries.encode())
}

// stage stores the files and their trees, and gives the index that goes with them.
func (w *writer) stage(before []byte, request Request) (entries index, tree plumbing.Hash, err error) {
	if entries, err = w.readIndex(before); err != nil {
		return nil, tree, err
	}
	if info, err := w.Folder.Stat(".git/index"); err == nil {
		entries.doubt(info.ModTime())
	}
	edits, added := map[string]version{}, map[string]bool{}
	for name, source := range request.Files {
		if !fs.ValidPath(name) || strings.Contains(strings.ToLower("/"+name+"/"), "/.git/") {
			return nil, tree, tools.Fail(tools.InvalidArguments, fmt.Sprintf("Git cannot hold the path %q.", name), "Leave it out of paths.")
		}
		if entries[name].Assumed() {
			source = Index
		}
		switch source {
		case Deleted:
			delete(entries, name)
		case Disk:
			if err := w.add(entries, name); err != nil {
				return nil, tree, err
			}
			added[name] = true
		case Index:
		}
		edits[name] = entries.get(name)
	}
	entries.dropDisplaced(added)
	// Some disks keep times to two seconds.
	entries.doubt(request.When.Add(-2 * time.Second))
	root, err := w.editTree("", w.Root, edits)
	if err == nil && root.hash.IsZero() && !w.Root.IsZero() {
		root.hash, err = w.store(plumbing.TreeObject, nil)
	}
	if err == nil && root.hash == w.Root {
		err = ErrNothing
	}
	return entries, root.hash, err
}

// add is `git add`. A browser cannot see modes, so a file keeps the one that it has in the index.
func (w *writer) add(entries index, name string) error {
	// The time is taken first, so that an edit after it shows as a change.
	info, err := w.Folder.Stat(name)
	if err != nil {
		return err
	}
	if info.Size() > vfs.MaxFileSize {
		return &fs.PathError{Op: "commit", Path: name, Err: vfs.ErrTooLarge}
	}
	data, err := w.Folder.ReadFile(name)
	if err != nil {
		return err
	}
	next := entries.get(name)
	if next.mode != filemode.Symlink || !w.PlainLinks {
		if next.mode != filemode.Executable {
			next.mode = filemode.Regular
		}
		if data, err = w.Clean(name, data); err != nil {
			return err
		}
	}
	if next.hash, err = w.store(plumbing.BlobObject, data); err == nil {
		entries[name] = gitindex.NewEntry(name, gitindex.Mode(next.mode), next.hash[:], info.Size(), info.ModTime())
	}
	return err
}

// publish holds the locks for a few small writes only, and is not stopped midway.
func (w *writer) publish(hash plumbing.Hash, logLine string, oldIndex, newIndex []byte) error {
	indexLock, err := w.dir.lock("index", newIndex)
	if err != nil {
		return err
	}
	defer indexLock.release()
	refLock, err := w.dir.lock(w.Head.Ref, []byte(hash.String()+"\n"))
	if err != nil {
		return err
	}
	defer refLock.release()
	head, err := w.Current()
	if err != nil {
		return err
	}
	if now, err := w.dir.read("index"); err != nil {
		return err
	} else if head != w.Head || !bytes.Equal(now, oldIndex) {
		return tools.Fail(tools.Conflict, "Another program changed the repository meanwhile. Nothing was committed.", "Look at git_status, then try again.")
	}
	if err := w.ctx.Err(); err != nil {
		return err
	}
	if err := refLock.replace(); err != nil {
		return err
	}
	err = w.log("HEAD", logLine)
	if w.Head.Ref != "HEAD" {
		err = errors.Join(err, w.log(w.Head.Ref, logLine))
	}
	if err = errors.Join(err, indexLock.replace()); err != nil {
		return tools.Fail(tools.Failed, fmt.Sprintf("Commit %s was made, but its reflog or the index was not updated: %v", hash, err),
			"Do not commit again. Tell the user; `git reset` brings the index up to date.")
	}
	return nil
}

func (w *writer) log(ref, line string) error {
	if !w.Reflog {
		return nil
	}
	earlier, err := w.dir.read("logs/" + ref)
	if err != nil {
		return err
	}
	return w.dir.write("logs/"+ref, append(earlier, line...))
}
