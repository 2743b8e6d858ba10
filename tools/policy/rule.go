package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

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

type rule struct {
	Rule
	glob   pathGlob
	reason string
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
