package api

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/filetype"
	"tabkeel/vfs/listing"
	"tabkeel/vfs/search"
	"tabkeel/vfs/staging"
)

// The methods of agent.files are the person's own hand, so they pass no gate.

const defaultMatches = 1000

// FilePath names a file or folder in the workspace.
type FilePath struct {
	Path string `json:"path"`
}

// FolderEntry is a file or folder in a listing.
type FolderEntry struct {
	Name    string `json:"name"`
	Folder  bool   `json:"folder"`
	Ignored bool   `json:"ignored,omitempty"`
}

// NewFile comes with its bytes.
type NewFile struct {
	Path string `json:"path"`
	data []byte
}

func (f *NewFile) attach(data []byte) { f.data = data }

// FileRename names a file or folder, and its new path.
type FileRename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// FileSearch looks for lines.
type FileSearch struct {
	Query      string `json:"query"`
	Regex      bool   `json:"regex,omitempty"`
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	Glob       string `json:"glob,omitempty"`
	Limit      int    `json:"limit,omitempty"`
}

// FileMatches are the first matching lines, and how many there are in all.
type FileMatches struct {
	Matches []search.Match `json:"matches"`
	Total   int            `json:"total"`
	// Skipped names the first files that may hold the query, but were not searched, or not all of them.
	Skipped      []SkippedFile `json:"skipped,omitempty"`
	TotalSkipped int           `json:"totalSkipped,omitempty"`
}

// SkippedFile is a gap in a search.
type SkippedFile struct {
	Path   string        `json:"path"`
	Reason search.Reason `json:"reason" jsonschema:"enum=binary,enum=encoding,enum=too_large,enum=unreadable,enum=unusable,enum=worktree"`
}

// fileMatches leaves out the pictures and such, which nobody expects to be searched.
func fileMatches(found search.Result) FileMatches {
	const named = 100
	matches := FileMatches{Matches: found.Matches, Total: found.Total}
	for _, reason := range []search.Reason{search.Unusable, search.Worktree, search.Unreadable, search.TooLarge, search.Encoding, search.Binary} {
		for _, path := range found.Skipped[reason] {
			if filetype.BinaryName(path.Name) {
				continue
			}
			if matches.TotalSkipped++; matches.TotalSkipped <= named {
				matches.Skipped = append(matches.Skipped, SkippedFile{path.Name, reason})
			}
		}
	}
	return matches
}

func workspacePath(s string) (vfs.Path, error) {
	p, err := vfs.ParsePath(s)
	if err == nil && p.Store != vfs.Workspace {
		err = invalid(p.String()+" is not in the workspace.", "Give a path such as src/a.ts.")
	}
	return p, err
}

// atPath runs fn on a path of the workspace.
func atPath(s string, fn func(name string) error) error {
	p, err := workspacePath(s)
	if err == nil {
		err = fn(p.Name)
	}
	return forPerson(err)
}

// forPerson replaces the hints that speak to a model of its tools.
func forPerson(err error) error {
	var hint string
	switch {
	case errors.Is(err, staging.ErrOnlyStaged):
		return tools.Fail(tools.Conflict, asSentence(err), "Reject the change to drop it.")
	case errors.Is(err, vfs.ErrNotWhole):
		hint = "Use your file manager or a terminal for this folder."
	case errors.Is(err, vfs.ErrTooLarge):
		hint = "Use another program for this."
	case errors.Is(err, vfs.ErrBadPath):
		hint = "Choose another name."
	case errors.Is(err, vfs.ErrStorage):
		hint = "Renew the folder's permission, or free some space."
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, vfs.ErrIsDir), errors.Is(err, vfs.ErrNotDir):
		hint = "Check the path."
	default:
		return err
	}
	return tools.Fail(tools.AsError(err).Code, asSentence(err), hint)
}

// asSentence ends an error with a full stop, since a person reads the hint straight after it.
func asSentence(err error) string {
	message := err.Error()
	if strings.HasSuffix(message, ".") || strings.HasSuffix(message, "?") {
		return message
	}
	return message + "."
}

func workspaceRoot(name string) vfs.Path { return vfs.Path{Store: vfs.Workspace, Name: name} }

func (r *runtime) listFolder(ctx context.Context, params FilePath) ([]FolderEntry, error) {
	var entries []FolderEntry
	err := atPath(params.Path, func(name string) (err error) {
		dir := workspaceRoot(name)
		entries, err = listing.Cached(r.files.View(ctx, nil), dir, false, func(view *vfs.View) ([]FolderEntry, error) {
			var folders, files []FolderEntry
			err := listing.Marked(view, dir, func(entry fs.DirEntry, ignored bool) {
				if listed := (FolderEntry{entry.Name(), entry.IsDir(), ignored}); listed.Folder {
					folders = append(folders, listed)
				} else {
					files = append(files, listed)
				}
			})
			return append(folders, files...), err
		})
		return err
	})
	return list(entries), err
}

func (r *runtime) listPaths(ctx context.Context, _ Nothing) ([]string, error) {
	listed, err := listing.Names(r.files.View(ctx, nil), workspaceRoot("."), listing.Options{})
	paths := make([]string, len(listed.Entries))
	for i, entry := range listed.Entries {
		paths[i] = entry.Path.Name
	}
	return paths, forPerson(err)
}

func (r *runtime) createFile(ctx context.Context, file NewFile) (Nothing, error) {
	return Nothing{}, atPath(file.Path, func(name string) error { return r.files.Direct.Create(ctx, name, file.data) })
}

func (r *runtime) createFolder(ctx context.Context, params FilePath) (Nothing, error) {
	return Nothing{}, atPath(params.Path, func(name string) error { return r.files.Direct.Mkdir(ctx, name) })
}

func (r *runtime) renameFile(ctx context.Context, params FileRename) (Nothing, error) {
	return Nothing{}, atPath(params.From, func(from string) error {
		return atPath(params.To, func(to string) error { return r.files.Direct.Rename(ctx, from, to) })
	})
}

func (r *runtime) searchFiles(ctx context.Context, params FileSearch) (FileMatches, error) {
	if params.Limit < 0 {
		return FileMatches{}, invalid("The limit is negative.", "Give a number above 0, or leave it out.")
	}
	pattern, err := search.Compile(search.Query{Text: params.Query, Regex: params.Regex, IgnoreCase: params.IgnoreCase})
	if err != nil {
		return FileMatches{}, invalid(err.Error()+".", "Search for a part of one line. A regular expression has RE2's syntax.")
	}
	found, err := listing.CachedFiles(r.files.View(ctx, nil), workspaceRoot("."), listing.Options{Glob: params.Glob},
		func(view *vfs.View, listed listing.Result) (search.Result, error) {
			return r.index.Search(view, listed, pattern, search.Options{Limit: cmp.Or(params.Limit, defaultMatches)})
		})
	if errors.Is(err, listing.ErrBadGlob) {
		return FileMatches{}, invalid(err.Error()+".", "Give a glob such as *.ts or src/**.")
	}
	return fileMatches(found), forPerson(err)
}
