package vfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// Access is what a tool wants to do with a path.
type Access int

// The kinds of Access.
const (
	// List is to learn that a path exists, with its size and time.
	List Access = iota
	Read
	Write
)

// Guard refuses an access by returning an error. For List it never blocks, and
// a refusal hides the path from listings. For Read and Write it may block
// while the user is asked: no lock is held then.
type Guard func(p Path, access Access) error

// View is the stores as one tool call may use them. It is safe for concurrent use.
type View struct {
	ctx    context.Context
	fs     *FS
	guard  Guard
	mounts mounts
	// spellings holds what Locate has listed, by folder.
	spellings *sync.Map
	conflicts *conflicts
	// actor is nil for the product's own reads and writes.
	actor *acting
}

// View returns the stores behind guard. A nil guard allows everything.
func (f *FS) View(ctx context.Context, guard Guard) *View {
	met := new(conflicts)
	return &View{ctx: ctx, fs: f, guard: guard, mounts: f.mount(ctx, nil, met), spellings: new(sync.Map), conflicts: met}
}

// Context returns the context of the call that the view serves.
func (v *View) Context() context.Context { return v.ctx }

// Yield lets the event loop run. It is cheap: call it often in long loops.
func (v *View) Yield() { v.fs.config.Yield() }

// Check asks the guard alone.
func (v *View) Check(p Path, access Access) error {
	if err := v.ctx.Err(); err != nil {
		return err
	}
	if p.Store != Workspace || !ordinary(p.Name) {
		if err := p.validate(); err != nil {
			return err
		}
		if plain := plainSpelling(p.Name); plain != p.Name && v.guard != nil {
			if err := v.guard(Path{p.Store, plain}, access); err != nil {
				return err
			}
		}
	}
	if v.guard == nil {
		return nil
	}
	return v.guard(p, access)
}

// Stat describes p. A staged file's size and time never repeat for other content.
func (v *View) Stat(p Path) (fs.FileInfo, error) {
	if err := v.Check(p, List); err != nil {
		return nil, err
	}
	info, err := v.mounts.store(p.Store).Stat(p.Name)
	return info, pathError("stat", p.String(), err)
}

// ReadDir lists a folder by name, without what the guard hides.
func (v *View) ReadDir(p Path) ([]fs.DirEntry, error) {
	entries, _, err := v.List(p)
	return entries, err
}

// LeftOut is what a listing does not show.
type LeftOut struct {
	// Unusable are left out only because no path can have their names.
	Unusable []fs.DirEntry
	// Protected counts what the guard hides, a .git apart.
	Protected int
	// Repository says that the folder holds a .git, whether or not the guard hides it.
	Repository bool
}

// List is ReadDir, and also says what it leaves out.
func (v *View) List(p Path) (entries []fs.DirEntry, left LeftOut, err error) {
	if err := v.Check(p, List); err != nil {
		return nil, left, err
	}
	entries, err = v.mounts.store(p.Store).ReadDir(p.Name)
	if err != nil {
		return nil, left, pathError("open", p.String(), err)
	}
	checked := 0
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		if checked++; checked%32 == 1 {
			v.Yield()
		}
		left.Repository = left.Repository || e.Name() == ".git"
		child := p.Child(e.Name())
		err := v.Check(child, List)
		if errors.Is(err, ErrBadPath) && v.Shows(child) {
			left.Unusable = append(left.Unusable, e)
		} else if err != nil && e.Name() != ".git" {
			left.Protected++
		}
		return err != nil
	})
	if err := v.ctx.Err(); err != nil {
		return nil, LeftOut{}, err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, left, nil
}

// ReadFile returns a file's bytes, or ErrTooLarge past MaxFileSize.
func (v *View) ReadFile(p Path) (data []byte, err error) {
	if err := v.Check(p, Read); err != nil {
		return nil, err
	}
	if store := v.mounts.store(p.Store); p.Store == Workspace {
		data, err = store.ReadFile(p.Name) // The staging layer applies the limit itself.
	} else {
		data, _, err = readLimited(store, p.Name)
	}
	if data == nil && err == nil {
		data = []byte{} // As Edit.Before, nil would mean "do not compare".
	}
	return data, pathError("open", p.String(), err)
}

// ReadListed is ReadFile for a file that this view has just listed, whose entry gave info.
func (v *View) ReadListed(p Path, info fs.FileInfo) ([]byte, error) {
	if readable, ok := info.(ReadableInfo); ok {
		if err := v.Check(p, Read); err != nil {
			return nil, err
		}
		if data, err := readable.Bytes(); err == nil {
			return data, nil
		}
	}
	return v.ReadFile(p)
}

// Apply makes every edit, in order, or none. It makes parent folders.
func (v *View) Apply(edits ...Edit) error {
	for _, e := range edits {
		if err := v.Check(e.Path, Write); err != nil {
			return err
		}
	}
	taken := func(t *transaction) ([]write, error) { return v.takenBy(t, edits) }
	return v.report(v.change(taken, func(t *transaction) error { return t.editAll(edits) }), edits...)
}

// Move moves a file or folder, whole or not at all, and counts the files.
// It returns fs.ErrExist if something is at to. An upload that leaves its store
// is copied, since what it becomes can still be rejected.
func (v *View) Move(from, to Path) (files int, err error) {
	if from.Store == Assets && to.Store != Assets {
		return v.Copy(from, to)
	}
	files, err = v.onTree(from, []need{{from, Read}, {from, Write}, {to, Write}}, nil, func(t *transaction, items []item) error {
		return t.transfer(from, to, items, true)
	})
	return files, v.report(err, Edit{Path: from, Delete: true})
}

// Copy is like Move, but leaves the source.
func (v *View) Copy(from, to Path) (files int, err error) {
	return v.onTree(from, []need{{from, Read}, {to, Write}}, nil, func(t *transaction, items []item) error {
		return t.transfer(from, to, items, false)
	})
}

// Delete deletes a file or folder, whole or not at all, and counts the files.
func (v *View) Delete(p Path) (files int, err error) {
	files, err = v.onTree(p, []need{{p, Write}}, &p, func(t *transaction, items []item) error {
		return t.removeTree(p, items)
	})
	return files, v.report(err, Edit{Path: p, Delete: true})
}

// need is an access to every item of a tree, placed under root.
type need struct {
	root   Path
	access Access
}

// onTree runs fn on the tree at root once the guard has allowed all of it.
// The guard is asked outside the lock, so the tree is listed again inside.
// doomed, if set, is the place where fn destroys the tree's files.
func (v *View) onTree(root Path, needs []need, doomed *Path, fn func(*transaction, []item) error) (int, error) {
	for _, n := range needs {
		if n.root == root && n.access == Write && root.Name == "." {
			return 0, badPath(root.String(), "it is the whole store; name a file or folder in it")
		}
		if err := v.Check(n.root, n.access); err != nil {
			return 0, err
		}
	}
	allowed, err := v.fs.tree(v.ctx, v.mounts.store(root.Store), root)
	if err != nil {
		return 0, err
	}
	for _, n := range needs {
		for _, it := range allowed[1:] {
			v.Yield()
			if err := v.Check(Path{n.root.Store, path.Join(n.root.Name, it.name)}, n.access); err != nil {
				return 0, fmt.Errorf("%s was left as it is, with all that it holds: %w", root, err)
			}
		}
	}
	err = v.change(v.takenWith(doomed, allowed), func(t *transaction) error {
		items, err := v.fs.tree(v.ctx, t.store(root.Store), root)
		if err != nil {
			return err
		}
		if !slices.Equal(items, allowed) {
			return pathError("open", root.String(), ErrChanged)
		}
		return fn(t, items)
	})
	if err != nil {
		return 0, err
	}
	return countFiles(allowed), nil
}

// Changes lists the staged changes that the guard lets the view read.
func (v *View) Changes() ([]Change, error) {
	changes, err := v.fs.Changes(v.ctx)
	if err != nil {
		return nil, err
	}
	refused := func(name string) bool { return name != "" && v.Check(Path{Workspace, name}, Read) != nil }
	changes = slices.DeleteFunc(changes, func(c Change) bool { return refused(c.Path) || refused(c.From) })
	return changes, v.ctx.Err()
}
