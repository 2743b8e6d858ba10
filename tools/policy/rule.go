package policy

import (
	"cmp"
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
	// Tool is a name, in which * stands for any text. Like Path, Origin and From, it may be a list with commas.
	Tool string `json:"tool,omitempty"`
	// Effect, beside a path, is what is done to that path.
	Effect Effect `json:"effect,omitempty" jsonschema:"enum=read,enum=write,enum=net,enum=act"`
	// Path is a glob. It covers everything under a folder that it matches.
	Path string `json:"path,omitempty"`
	// Origin is where a tool comes from or sends to; * stands for any text.
	Origin string `json:"origin,omitempty"`
	// From is an origin that the conversation has read, or "workspace". A rule with it judges only the sending from there.
	From string `json:"from,omitempty"`
}

// Workspace stands for the workspace and the uploads among the origins that a conversation has read.
const Workspace = "workspace"

// rule is a Rule as it was understood.
type rule struct {
	Rule
	// tools are patterns, and meant the built-in tools that go by one of them elsewhere.
	tools, meant     []string
	origins, sources []string
	globs            []pathGlob
	// paths are the globs, to be shown.
	paths   []string
	reason  string
	problem *Problem
}

func (r *rule) doubt(problem *Problem) { r.problem = cmp.Or(r.problem, problem) }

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
	compiled.readTools(p.declared)
	if given.Tool != "" && (given.Tool[0] == '!' || given.Tool[0] == '^' || strings.Contains(given.Tool, "(") && strings.Contains(given.Tool, "|")) {
		compiled.doubt(&Problem{Regexp, fmt.Sprintf("tool %q is no name or list of names; only * has a meaning there", given.Tool)})
	}
	compiled.origins, compiled.sources = compiled.readOrigins(p.URLs, given.Origin), compiled.readOrigins(p.URLs, given.From)
	if given.Path != "" {
		err = p.readPaths(&compiled)
	}
	return compiled, err
}

// readOrigins gives the patterns of the field origin or from.
func (r *rule) readOrigins(urls URLParser, field string) (patterns []string) {
	for _, name := range names(field) {
		name = strings.TrimSuffix(strings.Replace(name, "/**", "/*", 1), "/")
		scheme, host, whole := strings.Cut(name, "://")
		if !whole {
			host = scheme
		}
		if bare, all := strings.CutSuffix(host, "/*"); all {
			name, host = strings.TrimSuffix(name, "/*"), bare
		}
		if strings.ContainsAny(host, "/#@") || strings.HasPrefix(name, "!") || strings.HasPrefix(name, "^") {
			r.doubt(&Problem{NoOrigin, fmt.Sprintf("%q is not an origin; give a scheme, a host and perhaps a port, such as https://example.com", name)})
		}
		switch {
		case whole, name == "*", name == "null", strings.EqualFold(name, Workspace):
			patterns = append(patterns, urls.originPattern(name))
		case strings.HasPrefix(name, "*") || strings.HasPrefix(name, "http*"):
			patterns = append(patterns, name)
		case r.Action == Allow:
			patterns = append(patterns, urls.originPattern("https://"+name))
		default:
			// Whoever refuses example.com means the site, however it is reached.
			host = strings.TrimPrefix(urls.originPattern("https://"+name), "https://")
			patterns = append(patterns, "*://"+host, "*://*."+host)
			if !strings.Contains(name[strings.LastIndexByte(name, ']')+1:], ":") {
				patterns = append(patterns, "*://"+host+":*", "*://*."+host+":*")
			}
		}
	}
	if field != "" && patterns == nil {
		r.doubt(&Problem{Blank, "an origin is blank; give one, or leave it out"})
	}
	return patterns
}

func (r rule) coversCall(subject Subject) bool {
	return r.Path == "" && r.covers(subject) && (r.Effect == "" || r.Effect == subject.Effect)
}

func (r rule) covers(subject Subject) bool {
	if r.Action == Allow && subject.Private && !slices.Contains(r.origins, subject.Origin) {
		return false
	}
	return r.coversTool(subject) && (r.Origin == "" || r.coversOrigin(r.origins, subject.Origin))
}

func (r rule) coversOrigin(patterns []string, origin string) bool {
	// A dot after the host makes another origin of the same server, which must not be a way round a rule.
	undotted := strings.TrimSuffix(strings.Replace(origin, ".:", ":", 1), ".")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return matchName(pattern, origin) || r.Action != Allow && matchName(pattern, undotted)
	})
}

// originPattern spells a rule's origin as Origin does, where it can be read as one.
func (parse URLParser) originPattern(pattern string) string {
	const star = "any-text-at-all"
	origin, err := parse.Origin(strings.ReplaceAll(pattern, "*", star))
	if err != nil || strings.Count(pattern, "/") != 2 || strings.ContainsAny(pattern, "?#") {
		return pattern
	}
	return strings.ReplaceAll(origin, star, "*")
}

func matchName(pattern, name string) bool {
	matched, _ := path.Match(namePattern(pattern), flatten(name))
	return matched && name != ""
}

// namePattern keeps the brackets of an IPv6 origin from reading as a class.
func namePattern(pattern string) string { return strings.ReplaceAll(flatten(pattern), "[", `\[`) }

// flatten lets * cross the slashes of an origin.
func flatten(name string) string { return strings.ReplaceAll(strings.ToLower(name), "/", "\x00") }
