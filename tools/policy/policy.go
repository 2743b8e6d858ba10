package policy

import (
	"fmt"
	"slices"
	"strings"

	"tabkeel/vfs"
)

// Action is what a rule decides.
type Action string

// The actions.
const (
	Allow Action = "allow"
	Ask   Action = "ask"
	Deny  Action = "deny"
)

func (a Action) strength() int { return slices.Index([]Action{Allow, Ask, Deny}, a) }

// Subject is the call that is being judged.
type Subject struct {
	Tool string
	// Label is an outside tool's own name.
	Label   string
	Toolset string
	Effect  Effect
	Origin  string
	// Private says that only a rule that spells out Origin may allow the call.
	Private bool
}

// Decision is an action and where it came from.
type Decision struct {
	Action Action
	// Reason names the deciding rule, in words for the user.
	Reason string
	// Default says that no rule of the host's matched.
	Default bool
}

// Policy is the host's rules over the defaults.
type Policy struct {
	rules     []rule
	normalize func(string) string
}

// New checks the rules. normalize brings text to one Unicode normal form, since
// some disks take both forms of an accent for the same name.
func New(rules []Rule, normalize func(string) string) (*Policy, error) {
	p := &Policy{normalize: normalize}
	for i, given := range rules {
		compiled, err := p.compile(given)
		if err != nil {
			return nil, fmt.Errorf("policy[%d]: %w", i, err)
		}
		p.rules = append(p.rules, compiled)
	}
	return p, nil
}

// Call judges a call by the rules that name no path.
func (p *Policy) Call(subject Subject) Decision {
	if decision, ok := p.strongest(func(r rule) bool {
		return r.From == "" && r.coversCall(subject)
	}); ok {
		return decision
	}
	switch subject.Effect {
	case Read:
		return Decision{Allow, "it changes nothing", true}
	case Write:
		return Decision{Allow, "its changes are staged for review", true}
	case Net:
		return Decision{Ask, "it sends a request to " + subject.Origin, true}
	default:
		return Decision{Ask, "review cannot take back what it does", true}
	}
}

// Flow judges a call that sends to its origin once another has been read.
func (p *Policy) Flow(subject Subject, from string) Decision {
	if decision, ok := p.strongest(func(r rule) bool {
		return r.From != "" && r.coversOrigin(r.From, from) && r.coversCall(subject)
	}); ok {
		return decision
	}
	return Decision{Ask, "the conversation has read " + from, true}
}

// JudgesFlows reports whether any rule has From.
func (p *Policy) JudgesFlows() bool {
	return slices.ContainsFunc(p.rules, func(r rule) bool { return r.From != "" })
}

// Path judges a read or a write of one path during a call.
func (p *Policy) Path(subject Subject, target vfs.Path, access Effect) Decision {
	target.Name = p.fold(target.Name)
	protection := protectionOf(subject, target, access)
	decision, ok := p.strongest(func(r rule) bool {
		ofTool := r.Effect == subject.Effect && (r.Effect == Net || r.Effect == Act)
		return r.Path != "" && (r.Effect == "" || r.Effect == access || ofTool) && r.covers(subject) && r.glob.covers(target)
	})
	switch {
	case ok && protection != "":
		// A reason of its own keeps one approval of a wide rule from opening every secret under it.
		decision.Reason += ", and " + target.String() + " " + protection
		return decision
	case ok:
		return decision
	case protection != "":
		return Decision{Deny, "it " + protection, true}
	default:
		return Decision{Allow, "no rule protects it", true}
	}
}

func (p *Policy) strongest(matches func(rule) bool) (Decision, bool) {
	var best Decision
	for _, r := range p.rules {
		if r.Action.strength() > best.Action.strength() && matches(r) {
			best = Decision{Action: r.Action, Reason: r.reason}
		}
	}
	return best, best.Action != ""
}

// fold goes through upper case so that letters such as ſ meet their plain form.
func (p *Policy) fold(name string) string {
	upper := false
	for i := range len(name) {
		if name[i] > 0x7f {
			return strings.ToLower(strings.ToUpper(p.normalize(name)))
		}
		upper = upper || name[i]-'A' < 26
	}
	if upper {
		return strings.ToLower(name)
	}
	return name
}
