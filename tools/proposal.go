package tools

import (
	"cmp"
	"context"
)

// Proposal is what a call would do, worked out before the user is asked. The call then does just that.
type Proposal struct {
	// Target says it in words.
	Target string
	Commit *CommitFiles
	// Plan is the tool's own.
	Plan any
}

// CommitFiles is all that a commit would change.
type CommitFiles struct {
	// Branch is empty if HEAD is detached.
	Branch  string   `json:"branch"`
	Added   []string `json:"added"`
	Changed []string `json:"changed"`
	Deleted []string `json:"deleted"`
}

// describe completes a question about the whole call with what it would act on.
func (p *passage) describe(ctx context.Context, q question) (Proposal, error) {
	switch {
	case q.URL != "":
	case p.tool.Target != nil:
		target, err := p.tool.Target(ctx, p.Args)
		return Proposal{Target: target}, err
	case p.tool.Propose != nil && q.Path == "" && p.gate.Approvals.approve != nil:
		limited, cancel := context.WithTimeout(ctx, cmp.Or(p.tool.Timeout, DefaultTimeout))
		defer cancel()
		files := p.gate.Files.View(ctx, p.guard(ctx, func(wait func() error) error { return wait() }))
		proposal, err := p.tool.Propose(limited, &Call{ID: p.ID, Args: p.Args, Files: files, Progress: func(any) {}})
		if ctx.Err() != nil {
			return proposal, errNotStarted()
		}
		p.approved = proposal.Plan
		return proposal, err
	}
	return Proposal{}, nil
}
