package repo

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"tabkeel/wasm/modules/module"
)

const (
	defaultCommits = 20
	// mostText is the most bytes that are shown of a message, or of a line of a diff.
	mostText = 2000
)

type logEntry struct {
	Hash    string   `json:"hash"`
	Parents []string `json:"parents,omitempty"`
	Author  string   `json:"author"`
	Date    string   `json:"date"`
	Message string   `json:"message"`
}

type logResult struct {
	Commits    []logEntry `json:"commits"`
	NextOffset int        `json:"nextOffset,omitempty"`
}

func (r *Repo) logJob(q query, _ module.Files) (logResult, error) {
	result := logResult{Commits: []logEntry{}}
	start, err := r.resolve(q.Rev)
	if err != nil || start.IsZero() {
		return result, err
	}
	skipped, size := 0, 0
	err = r.history(start, q.Path, func(commit *object.Commit) bool {
		if skipped < q.Offset {
			skipped++
			return true
		}
		entry := logEntry{
			Hash: commit.Hash.String(), Author: clip(commit.Author.String()),
			Date: commit.Author.When.Format(time.RFC3339), Message: clip(strings.TrimSpace(commit.Message)),
		}
		for _, parent := range commit.ParentHashes {
			entry.Parents = append(entry.Parents, parent.String())
		}
		size += encodedSize(entry)
		if count := len(result.Commits); count == cmp.Or(q.Limit, defaultCommits) || count > 0 && size > q.Room {
			result.NextOffset = q.Offset + count
			return false
		}
		result.Commits = append(result.Commits, entry)
		return true
	})
	return result, err
}

// history visits the commits that git log lists for root, in its order, until visit returns false.
func (r *Repo) history(start plumbing.Hash, root string, visit func(*object.Commit) bool) error {
	shallow, err := r.optional(".git/shallow")
	if err != nil {
		return err
	}
	cutOff := map[plumbing.Hash]bool{}
	for name := range strings.FieldsSeq(string(shallow)) {
		cutOff[plumbing.NewHash(name)] = true
	}
	var queue []*object.Commit
	seen := map[plumbing.Hash]bool{}
	for next := []plumbing.Hash{start}; ; {
		for _, hash := range next {
			if seen[hash] {
				continue
			}
			seen[hash] = true
			commit, err := r.CommitAt(hash)
			if err != nil {
				return err
			}
			if cutOff[hash] {
				commit.ParentHashes = nil
			}
			at := sort.Search(len(queue), func(i int) bool { return queue[i].Committer.When.Before(commit.Committer.When) })
			queue = slices.Insert(queue, at, commit)
		}
		if len(queue) == 0 {
			return nil
		}
		commit := queue[0]
		var listed bool
		queue = queue[1:]
		if next, listed, err = r.simplify(commit, root); err != nil || listed && !visit(commit) {
			return err
		}
	}
}

// simplify passes over a commit that has root as one of its parents has it, and follows that parent alone.
func (r *Repo) simplify(commit *object.Commit, root string) (follow []plumbing.Hash, listed bool, err error) {
	if root == "." {
		return commit.ParentHashes, true, nil
	}
	own, err := r.versionAt(commit.TreeHash, root)
	if err != nil {
		return nil, false, err
	}
	for _, hash := range commit.ParentHashes {
		parent, err := r.CommitAt(hash)
		if err != nil {
			return nil, false, err
		}
		if theirs, err := r.versionAt(parent.TreeHash, root); err != nil || theirs == own {
			return []plumbing.Hash{hash}, false, err
		}
	}
	return commit.ParentHashes, len(commit.ParentHashes) > 0 || own != Version{}, nil
}

// versionAt finds a file or a folder in a tree.
func (r *Repo) versionAt(tree plumbing.Hash, name string) (Version, error) {
	found := Version{Hash: tree}
	for part := range strings.SplitSeq(name, "/") {
		if found.Mode.IsFile() || found.isSubmodule() {
			return Version{}, nil
		}
		entries, err := r.TreeAt(found.Hash)
		at := slices.IndexFunc(entries, func(entry object.TreeEntry) bool { return entry.Name == part })
		if at < 0 {
			return Version{}, err
		}
		found = Version{entries[at].Mode, entries[at].Hash}
	}
	return found, nil
}

func clip(s string) string {
	if len(s) > mostText {
		s = strings.ToValidUTF8(s[:mostText], "") + "… [cut]"
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
