package git

import (
	"fmt"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs/gitindex"
	"tabkeel/vfs/staging/placement"
)

// mostInWords is how many files of each kind the words of an approval name. Its lists have all.
const mostInWords = 20

// Job asks wasm/modules/git to plan a commit, or to make a planned one.
type Job struct {
	// Op is "plan" or "commit".
	Op, Message string
	Author      Author
	// Paths are files and folders; "." is all. Without any, an untracked file is taken only if it is Wanted.
	Paths      []string
	Placements map[string]placement.File
	// NotAccepted are the paths of the changes that await review.
	NotAccepted []string
	Plan        *Plan
}

// Plan is a commit down to its last byte, so that nothing can join it later.
type Plan struct {
	// Branch is the full name of a ref, or "", and Parent is the commit that it is at.
	Branch, Parent string
	// Files is sorted by path.
	Files []PlannedFile
	// Untracked names new files that stay out.
	Untracked []string
	Notes     []string
}

// PlannedFile is one file as the commit will hold it. One that is deleted has no Mode.
type PlannedFile struct {
	Path string
	Mode gitindex.Mode
	Hash string
	// Change is git's letter, against the parent. It is a space where only the index is brought up to date.
	Change string
	// FromIndex says that the user gave git this version, so the disk is not read.
	FromIndex bool
}

func (p *Plan) proposal() tools.Proposal {
	files := &tools.CommitFiles{Branch: strings.TrimPrefix(p.Branch, "refs/heads/"), Added: []string{}, Changed: []string{}, Deleted: []string{}}
	for _, file := range p.Files {
		switch file.Change {
		case "A":
			files.Added = append(files.Added, file.Path)
		case "D":
			files.Deleted = append(files.Deleted, file.Path)
		case "M", "T":
			files.Changed = append(files.Changed, file.Path)
		}
	}
	var parts []string
	describe := func(verb string, names []string) {
		if len(names) > mostInWords {
			parts = append(parts, fmt.Sprintf("%s %s and %d more", verb, strings.Join(names[:mostInWords], ", "), len(names)-mostInWords))
		} else if len(names) > 0 {
			parts = append(parts, verb+" "+strings.Join(names, ", "))
		}
	}
	describe("deletes", files.Deleted)
	describe("adds", files.Added)
	describe("changes", files.Changed)
	return tools.Proposal{Target: "a commit that " + strings.Join(parts, "; "), Commit: files, Plan: p}
}
