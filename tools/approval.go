package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"tabkeel/tools/policy"
)

// ApprovalRequest is a question for the user.
type ApprovalRequest struct {
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	Effect policy.Effect   `json:"effect" jsonschema:"enum=read,enum=write,enum=net,enum=act"`
	// Origin is where the tool comes from or sends to. It is empty for a built-in tool that stays local.
	Origin string `json:"origin"`
	// Reason says why the user is asked.
	Reason string `json:"reason"`
	// Path is set when the question is about one path that the call touches.
	Path string `json:"path,omitempty"`
	// Target says in words what the call would act on, such as a button of the page.
	Target string `json:"target,omitempty"`
	// Agent is the id of the sub-agent that asks.
	Agent string `json:"agent,omitempty"`
	// Trustable says that the answer "always" would be remembered.
	Trustable bool `json:"trustable,omitempty"`
}

// Verdict is the user's answer.
type Verdict int

// The verdicts. Always is Once for a request that is not Trustable.
const (
	No Verdict = iota
	Once
	Always
)

// Approver puts a question to the user. Ending ctx withdraws it.
type Approver func(ctx context.Context, request ApprovalRequest) (Verdict, error)

// Approvals asks one question at a time, and remembers what was allowed for longer.
type Approvals struct {
	approve Approver
	trust   Trust
	// turn is held while a question is open, and guards origins.
	turn    chan struct{}
	origins map[string]bool
}

// NewApprovals asks through approve, which is nil when there is nobody to ask.
func NewApprovals(approve Approver, trust Trust) *Approvals {
	return &Approvals{approve: approve, trust: trust, turn: make(chan struct{}, 1), origins: map[string]bool{}}
}

func (a *Approvals) obtain(ctx context.Context, request ApprovalRequest, tool *Tool, oncePerOrigin bool) (Answer, error) {
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-ctx.Done():
		return Unanswered, errNotStarted()
	}
	if oncePerOrigin && a.origins[request.Origin] {
		return Remembered, nil
	}
	if request.Trustable {
		holds, changed := a.trust.holds(ctx, tool)
		if holds {
			return Remembered, nil
		} else if changed {
			request.Reason = "its definition has changed since it was allowed"
		}
	}
	if a.approve == nil {
		return Unanswered, Fail(NeedsApproval, fmt.Sprintf("%s needs approval (%s), and there is nobody to ask.", request.Tool, request.Reason),
			"Tell the user. The host can give an approve function, or a policy rule that allows the call.")
	}
	verdict, err := a.approve(ctx, request)
	switch {
	case ctx.Err() != nil:
		return Unanswered, errNotStarted()
	case err != nil:
		return Unanswered, Fail(NeedsApproval, fmt.Sprintf("Asking for approval of %s failed: %v", request.Tool, err), "Tell the user.")
	case verdict == No:
		return Declined, Fail(Denied, fmt.Sprintf("The user declined this call to %s.", request.Tool), "Do not repeat it. Go on without it, or ask the user what they want.")
	}
	if oncePerOrigin {
		a.origins[request.Origin] = true
	}
	if verdict == Always && request.Trustable {
		// If it cannot be stored, the user is asked again next time.
		_ = a.trust.grant(ctx, tool)
	}
	return Approved, nil
}
