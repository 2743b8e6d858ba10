package repo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"tabkeel/tools"
	"tabkeel/vfs/gitindex"
	"tabkeel/wasm/modules/git/commit"
	"tabkeel/wasm/modules/module"
)

// mostNames is how many paths each list of a commit's result holds.
const mostNames = 100

type commitQuery struct {
	Message string
	// Paths are files and folders; "." is all.
	Paths []string
	// Author is the host's option.
	Author struct{ Name, Email string }
	// NotAccepted are the paths of the changes that await review.
	NotAccepted []string
}

type commitResult struct {
	Commit string `json:"commit"`
	// Branch is empty if HEAD is detached.
	Branch      string   `json:"branch,omitempty"`
	Files       []string `json:"files"`
	Total       int      `json:"total"`
	NotAccepted []string `json:"notAccepted,omitempty"`
	Notes       []string `json:"notes"`
}

func (r *Repo) commitJob(params json.RawMessage, files module.Files) (any, error) {
	var q commitQuery
	if err := json.Unmarshal(params, &q); err != nil {
		return nil, err
	}
	request, err := r.commitRequest(q)
	if err != nil {
		return nil, err
	}
	target, err := r.commitTarget()
	if err != nil {
		return nil, err
	}
	var notes []string
	if request.Files, notes, err = r.chooseFiles(q, files); err != nil {
		return nil, err
	}
	waiting := q.NotAccepted[:min(len(q.NotAccepted), mostNames)]
	hash, changed, err := commit.Write(r.ctx, target, request)
	if errors.Is(err, commit.ErrNothing) {
		hint := "Look at git_status."
		if len(waiting) > 0 {
			notes, hint = append(notes, "Not accepted yet: "+strings.Join(waiting, ", ")+"."), "Ask the user to accept the changes first."
		}
		return nil, tools.Fail(tools.InvalidArguments, strings.Join(append([]string{"There is nothing to commit."}, notes...), " "), hint)
	} else if err != nil {
		return nil, err
	}
	if !target.Reflog {
		notes = append(notes, "The commit is not in the reflog: .git/logs is missing, and the browser forbids a page to make a folder directly in .git.")
	}
	if r.Branch == "" {
		notes = append(notes, "HEAD is detached, so the commit is on no branch.")
	}
	return commitResult{
		Commit: hash.String(), Branch: strings.TrimPrefix(r.Branch, "refs/heads/"), Files: changed[:min(len(changed), mostNames)],
		Total: len(changed), NotAccepted: waiting, Notes: append(notes, "Hooks did not run."),
	}, nil
}

func (r *Repo) commitRequest(q commitQuery) (commit.Request, error) {
	request := commit.Request{
		Message: strings.TrimSpace(strings.ReplaceAll(q.Message, "\r\n", "\n")), When: time.Now(),
		Name:  strings.TrimSpace(cmp.Or(r.Settings["user.name"], q.Author.Name)),
		Email: strings.TrimSpace(cmp.Or(r.Settings["user.email"], q.Author.Email)),
	}
	const setAuthor = "Ask the user to run git config user.name and git config user.email in this repository, without --global. Or the host can set the option git: {name, email}."
	switch operation := r.InProgress(); {
	case operation != "":
		return request, tools.Fail(tools.Conflict, "A "+operation+" is in progress.", "Ask the user to finish or abort it with git.")
	case request.Message == "" || strings.Contains(request.Message, "\x00"):
		return request, tools.Fail(tools.InvalidArguments, "The message is empty, or holds a NUL.", "Say in plain text what changed.")
	case request.Name == "" || request.Email == "":
		return request, tools.Fail(tools.Unavailable, "The commit has no author: .git/config lacks a name or an email, and a page cannot see ~/.gitconfig.", setAuthor)
	case strings.ContainsAny(request.Name+request.Email, "<>\r\n\x00"):
		return request, tools.Fail(tools.Unavailable, "The author's name or email holds <, > or a line break.", setAuthor)
	case r.Settings.On("commit.gpgsign"):
		return request, unsupported("a repository whose commits must be signed (commit.gpgSign)")
	}
	return request, nil
}

func (r *Repo) checkedOut() commit.Head {
	return commit.Head{Ref: cmp.Or(r.Branch, "HEAD"), Commit: r.Head}
}

func (r *Repo) commitTarget() (target commit.Repository, err error) {
	idx, _, err := r.Index()
	if err != nil {
		return target, err
	}
	if len(unmerged(idx)) > 0 {
		return target, tools.Fail(tools.Conflict, "Git's index has unresolved conflicts.", "Ask the user to resolve them with git.")
	}
	entries := map[string]*gitindex.Entry{}
	for entry := range entriesOf(idx) {
		entries[entry.Name] = entry
	}
	_, err = r.Disk.Stat(".git/logs")
	if err != nil && !missing(err) {
		return target, err
	}
	target = commit.Repository{
		Reflog: err == nil, Folder: r.Disk, Head: r.checkedOut(), Tree: r.TreeAt, ParseIndex: r.parseIndex, PlainLinks: r.core("symlinks") == "false",
		Clean: func(name string, data []byte) ([]byte, error) {
			if err := r.pause(); err != nil {
				return nil, err
			}
			return r.Clean(name, data, entries[name])
		},
		Current: func() (commit.Head, error) {
			now, err := Open(r.ctx, r.storage)
			if err != nil {
				return commit.Head{}, err
			}
			return now.checkedOut(), nil
		},
	}
	if r.Head.IsZero() {
		return target, nil
	}
	last, err := r.CommitAt(r.Head)
	target.Root = last.TreeHash
	return target, err
}

// chooseFiles picks the changes under the query's paths that the path rules let the call read.
func (r *Repo) chooseFiles(q commitQuery, files module.Files) (chosen map[string]commit.Source, notes []string, err error) {
	changes, err := r.Status(".")
	if err != nil {
		return nil, nil, err
	}
	chosen, matched, nested := map[string]commit.Source{}, map[string]bool{}, 0
	for _, change := range changes {
		name, isRepository := strings.CutSuffix(change.Path, "/")
		if change.Code == "??" && r.Settings.On("core.precomposeunicode") {
			name = norm.NFC.String(name)
		}
		wanted, key := false, r.Key(name)
		for _, root := range q.Paths {
			if within(key, r.Key(root)) {
				wanted, matched[root] = true, true
			}
		}
		switch {
		case !wanted:
		case isRepository:
			nested++
		case change.Code[1] == ' ':
			chosen[name] = commit.Index
		case change.Code[1] == 'D':
			chosen[name] = commit.Deleted
		default:
			chosen[name] = commit.Disk
		}
	}
	for _, root := range q.Paths {
		if matched[root] || root == "." || slices.ContainsFunc(q.NotAccepted, func(name string) bool { return within(name, root) }) {
			continue
		}
		if tracked, err := r.FilesAt(r.Head, root); err != nil {
			return nil, nil, err
		} else if len(tracked) == 0 {
			return nil, nil, tools.Fail(tools.NotFound, root+" does not exist, or git ignores it. Nothing was committed.", "Take the paths from git_status.")
		}
	}
	refused, err := refusedBy(files, "readable", slices.Sorted(maps.Keys(chosen)))
	maps.DeleteFunc(chosen, func(name string, _ commit.Source) bool { return refused[name] })
	if len(refused) > 0 {
		notes = append(notes, hiddenNote(len(refused)))
	}
	if nested > 0 {
		notes = append(notes, fmt.Sprintf("%d folders are left out, as they are repositories of their own.", nested))
	}
	return chosen, notes, err
}
