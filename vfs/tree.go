package vfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
)

// Item is a file or folder in a tree, named relative to the tree's root.
type Item struct {
	Name   string
	Folder bool
	Empty  bool // a folder with nothing in it
}

// Tree lists root and everything under it, parents first.
func Tree(ctx context.Context, r Reader, root Path, yield func()) ([]Item, error) {
	info, err := r.Stat(root.Name)
	if err != nil {
		return nil, PathError("open", root.String(), err)
	}
	items := []Item{{Name: ".", Folder: info.IsDir()}}
	for i := 0; i < len(items); i++ {
		if !items[i].Folder {
			continue
		}
		if yield(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		folder := root.Join(items[i].Name)
		entries, err := r.ReadDir(folder.Name)
		if err != nil {
			return nil, PathError("open", folder.String(), err)
		}
		items[i].Empty = len(entries) == 0
		for _, e := range entries {
			items = append(items, Item{Name: path.Join(items[i].Name, e.Name()), Folder: e.IsDir()})
		}
		if len(items) > MaxFolderEntries {
			return nil, fmt.Errorf("%s: %w: it holds over %d files and folders; take it in parts", root, ErrTooLarge, MaxFolderEntries)
		}
	}
	return items, nil
}

// CountFiles counts the items that are not folders.
func CountFiles(items []Item) (n int) {
	for _, it := range items {
		if !it.Folder {
			n++
		}
	}
	return n
}

// Vacant fails unless something new can be put at name.
func Vacant(r Reader, name string) error {
	_, err := r.Stat(name)
	switch {
	case err == nil:
		return fs.ErrExist
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}
