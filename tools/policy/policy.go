package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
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

// Rule applies to whatever matches all of its given fields.
type Rule struct {
	Action Action `json:"action" jsonschema:"enum=allow,enum=ask,enum=deny"`
	// Tool is a name, in which * stands for any text.
	Tool string `json:"tool,omitempty"`
	// Effect, beside a path, is what is done to that path.
	Effect Effect `json:"effect,omitempty" jsonschema:"enum=read,enum=write,enum=net,enum=act"`
	// Path is a glob. It covers everything under a folder that it matches.
	Path string `json:"path,omitempty"`
	// Origin is where a tool comes from or sends to; * stands for any text.
	Origin string `json:"origin,omitempty"`
	// From is an origin that the conversation has read. A rule with it judges only the sending from there.
	From string `json:"from,omitempty"`
}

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

type rule struct {
	Rule
	glob   pathGlob
	reason string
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

func (p *Policy) compile(given Rule) (rule, error) {
	if given.Action.strength() < 0 {
		return rule{}, fmt.Errorf(`action is %q; use "allow", "ask" or "deny"`, given.Action)
	}
	if !slices.Contains([]Effect{"", Read, Write, Net, Act}, given.Effect) {
		return rule{}, fmt.Errorf(`effect is %q; use "read", "write", "net" or "act"`, given.Effect)
	}
	for _, pattern := range []string{given.Tool, given.Origin, given.From} {
		if _, err := path.Match(namePattern(pattern), ""); err != nil {
			return rule{}, fmt.Errorf("%q is not a valid pattern", pattern)
		}
	}
	if given.From != "" && given.Path != "" {
		return rule{}, errors.New("from judges what is sent, so it cannot stand beside path")
	}
	written, err := json.Marshal(given)
	if err != nil {
		return rule{}, err
	}
	compiled := rule{Rule: given, reason: "the policy rule " + string(written)}
	compiled.Origin, compiled.From = originPattern(given.Origin), originPattern(given.From)
	if given.Path != "" {
		// A bare name that restricts does so at any depth; one that allows opens no more than it says.
		compiled.glob, err = newPathGlob(p.fold(given.Path), given.Action != Allow)
	}
	return compiled, err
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

func (r rule) coversCall(subject Subject) bool {
	return r.Path == "" && r.covers(subject) && (r.Effect == "" || r.Effect == subject.Effect)
}

func (r rule) covers(subject Subject) bool {
	if r.Action == Allow && subject.Private && r.Origin != subject.Origin {
		return false
	}
	// Anyone can give a tool any label, so a label lets a call through only beside an origin.
	named := matchName(r.Tool, subject.Tool) || (r.Action != Allow || r.Origin != "") && matchName(r.Tool, subject.Label)
	return named && r.coversOrigin(r.Origin, subject.Origin)
}

func (r rule) coversOrigin(pattern, origin string) bool {
	// A dot after the host makes another origin of the same server, which must not be a way round a rule.
	undotted := strings.TrimSuffix(strings.Replace(origin, ".:", ":", 1), ".")
	return matchName(pattern, origin) || r.Action != Allow && matchName(pattern, undotted)
}

// originPattern spells a rule's origin as Origin does, where it can be read as one.
func originPattern(pattern string) string {
	const star = "any-text-at-all"
	pattern = strings.TrimSuffix(pattern, "/")
	origin, err := Origin(strings.ReplaceAll(pattern, "*", star))
	if err != nil || strings.Count(pattern, "/") != 2 || strings.ContainsAny(pattern, "?#") {
		return pattern
	}
	return strings.ReplaceAll(origin, star, "*")
}

func matchName(pattern, name string) bool {
	if pattern == "" {
		return true
	}
	matched, _ := path.Match(namePattern(pattern), flatten(name))
	return matched && name != ""
}

// namePattern keeps the brackets of an IPv6 origin from reading as a class.
func namePattern(pattern string) string { return strings.ReplaceAll(flatten(pattern), "[", `\[`) }

// flatten lets * cross the slashes of an origin.
func flatten(name string) string { return strings.ReplaceAll(strings.ToLower(name), "/", "\x00") }
