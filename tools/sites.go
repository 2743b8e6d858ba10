package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

// Readings is the stored list of the origins that a conversation has read.
type Readings interface {
	List(ctx context.Context) ([]string, error)
	Add(ctx context.Context, origin string) error
}

// Sites is what the gate knows of origins. Sub-agents share their parent's.
type Sites struct {
	// Own is the page's origin.
	Own string
	// Granted asks the browser. It is nil without one.
	Granted func(ctx context.Context, origin string) (bool, error)
	// Isolate asks before a conversation that has read one origin, or the workspace, sends to another.
	Isolate  bool
	Readings Readings
	// Links is nil where no tool follows addresses.
	Links Links
	// CopyOf gives the origin whose text a stored file holds, or "".
	CopyOf func(ctx context.Context, path vfs.Path) string

	// mu makes one step of finding that a call may go and counting its origin as read.
	mu sync.Mutex
}

// leg is a call's way to one origin: its own, or one that it is redirected to.
type leg struct {
	policy.Subject
	// site says that the call goes to a site of its own choosing, and not to one that the host set up.
	site bool
	// sends says that the origin learns the call's arguments.
	sends bool
	// url is where a redirect leads.
	url string
}

// firstLeg is the way to the call's own origin.
func (p *passage) firstLeg() leg {
	first := leg{Subject: p.subject}
	// A plugin has the origin of its file, but runs here with no network.
	if p.tool.Source == "plugin" || p.tool.Local {
		return first
	}
	if first.Effect == policy.Net {
		if first.sends = true; p.tool.Hosted {
			return first
		}
		return p.gate.Sites.onSite(first)
	}
	// A built-in tool that only reads a page shows that page nothing.
	sends := first.Origin != "" && (first.Effect != policy.Read || first.Toolset == "" || p.tool.ThirdParty)
	if (p.tool.Destination != nil || p.tool.ThirdParty) && first.Origin != p.gate.Sites.Own {
		first = p.gate.Sites.onSite(first)
	}
	first.sends = sends
	return first
}

func (s *Sites) onSite(l leg) leg {
	l.site, l.sends = policy.OnWeb(l.Origin), true
	// A page that is served from a private address is being developed there, or belongs there.
	l.Private = policy.Private(l.Origin) && (s.Granted != nil || !policy.Private(s.Own))
	return l
}

// travel lets a call go to an origin, with at most one question for all that speaks against it.
func (p *passage) travel(ctx context.Context, l leg) error {
	decision := p.gate.Policy.Call(l.Subject)
	if decision.Action == policy.Deny {
		return refusal(decision, cmp.Or(l.url, p.Tool))
	}
	if p.tool.Local && decision.Default {
		decision.Action, decision.Reason = policy.Allow, "it sends nothing to a site"
	}
	// A rule that allows reading must not rest on a stranger's word for what reads.
	asAct := l.Subject
	asAct.Effect = policy.Act
	claim := p.tool.ThirdParty && l.Effect == policy.Read && decision.Action == policy.Allow && p.gate.Policy.Call(asAct).Action != policy.Allow
	if claim {
		decision = policy.Decision{Action: policy.Ask, Reason: "only the site says that it changes nothing", Default: true}
	}
	return p.settle(ctx, func() (question, error) {
		q := p.newQuestion(decision, l.Effect, l.Origin)
		q.URL, q.Private, q.Claim = l.url, l.site && policy.Private(l.Origin), claim
		switch {
		case claim:
			// It asks as an act, so that a host which waves reads through does not answer for the user.
			q.Effect, q.once = policy.Act, fmt.Sprintf("%q %q %q", l.Origin, p.tool.Name, p.tool.Fingerprint)
		case decision.Default && l.Effect == policy.Net:
			q.once = "net " + l.Origin
		}
		q.Trustable = q.Trustable && l.url == ""
		if err := p.weighGrant(ctx, l, &q); err != nil {
			return q, err
		}
		p.gate.Approvals.recall(ctx, &q, p.tool)
		return q, p.weighFlows(ctx, l, &q)
	}, func() error { return p.read(ctx, l.Origin) })
}

// weighGrant asks the browser each time, so that a revocation holds at once.
func (p *passage) weighGrant(ctx context.Context, l leg, q *question) error {
	if !l.site || p.gate.Sites.Granted == nil {
		return nil
	}
	granted, err := p.gate.Sites.Granted(ctx, l.Origin)
	if err != nil {
		p.decided("the browser must say whether the site is granted", "")
		return err
	}
	if !granted {
		if err := p.gate.Approvals.trust.ForgetSite(ctx, l.Origin); err != nil {
			return err
		}
	}
	if q.Site = !granted; l.Effect == policy.Net && q.decision.Default {
		q.once, q.open = "", !granted
		if granted {
			q.decision.Reason = "the site " + l.Origin + " is granted"
		}
	}
	return nil
}

// weighFlows finds the origins whose text the call might carry. If nothing is
// left to ask, the call's origin counts as read before any other call is weighed.
func (p *passage) weighFlows(ctx context.Context, l leg, q *question) error {
	sites := p.gate.Sites
	sites.mu.Lock()
	defer sites.mu.Unlock()
	// The host can read all that the agent has read. A request or a search leaves the page, whoever serves it.
	isolated := sites.Isolate && !p.given && (l.Origin != sites.Own || l.Effect == policy.Net)
	var read []string
	if l.sends && (isolated || p.gate.Policy.JudgesFlows()) {
		var err error
		if read, err = sites.Readings.List(ctx); err != nil {
			return fmt.Errorf("%s did not run, since what the conversation has read is not known: %w", p.Tool, err)
		}
	}
	lasting := true
	for _, from := range slices.DeleteFunc(read, func(from string) bool { return from == l.Origin }) {
		switch decision := p.gate.Policy.Flow(l.Subject, from); {
		case decision.Action == policy.Deny:
			return refusal(decision, fmt.Sprintf("Sending to %s after reading %s", l.Origin, from))
		case decision.Action == policy.Allow:
			q.lifted = append(q.lifted, decision.Reason)
		case !decision.Default:
			q.From, q.Rule, lasting = append(q.From, from), cmp.Or(q.Rule, decision.Reason), false
		case !isolated:
		case from == sites.Own && p.tool.Source == "mcp":
			q.lifted = append(q.lifted, "the host chose this server")
		case p.gate.Approvals.trust.paired(ctx, from, l.Origin):
			q.lifted, q.remembered = append(q.lifted, "the user allowed sending from "+from), true
		default:
			q.From = append(q.From, from)
		}
	}
	if len(q.From) > 0 {
		q.Trustable = lasting
	}
	if !q.needed() {
		return p.read(ctx, l.Origin)
	}
	if q.Effect == policy.Read && (q.Site || len(q.From) > 0) {
		q.Effect = policy.Net
	}
	return nil
}

func (g *Gate) watchesFlows() bool { return g.Sites.Isolate || g.Policy.JudgesFlows() }

// read is done before a tool runs, so that a failure or a crash cannot leave a site's text uncounted.
// It is recorded with isolation off too, since the conversation may be opened again with it on.
func (p *passage) read(ctx context.Context, origin string) error {
	if origin == "" || p.tool.Source == "plugin" && origin == p.tool.Origin || p.gate.Sites.Readings == nil {
		return nil
	}
	if err := p.gate.Sites.Readings.Add(context.WithoutCancel(ctx), origin); err != nil && p.gate.watchesFlows() {
		return fmt.Errorf("%s was stopped, since reading %s could not be recorded: %w", p.Tool, origin, err)
	}
	return nil
}
