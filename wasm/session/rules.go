package session

import (
	"context"
	"slices"

	"tabkeel/tools"
	"tabkeel/tools/gate"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
	"tabkeel/vfs/listing"
)

// Rules keeps the policy, and holds new rules against the tools and files that they could match.
type Rules struct {
	policy    *policy.Policy
	registry  *tools.Registry
	fs        gate.Files
	normalize func(string) string
	urls      policy.URLParser
	hostTools []HostTool
	// plugins says that there are some, and stored is Options.StoredPolicy.
	plugins, stored bool
}

// Private reports whether an origin is on this machine or its network.
func (r *Rules) Private(origin string) bool { return r.urls.Private(origin) }

// Set replaces the rules.
func (r *Rules) Set(rules []policy.Rule) error {
	if rules == nil {
		return invalid("The rules are missing.", "Give an array, or [] for the defaults.")
	}
	next, err := r.read(rules)
	if err == nil {
		r.policy.Adopt(next)
	}
	return err
}

// Explain tells what each rule would match.
func (r *Rules) Explain(ctx context.Context, rules []policy.Rule) ([]policy.RuleMatches, error) {
	view := r.fs.View(ctx, nil)
	var files []vfs.Path
	if slices.ContainsFunc(rules, func(rule policy.Rule) bool { return rule.Path != "" }) {
		for _, store := range []vfs.Store{vfs.Workspace, vfs.Assets, vfs.Agent} {
			listed, err := listing.Names(view, vfs.Path{Store: store, Name: "."}, listing.Options{Ignored: true})
			if err != nil {
				return nil, err
			}
			for _, entry := range listed.Entries {
				files = append(files, entry.Path)
			}
		}
	}
	known, explained := r.known(), []policy.RuleMatches{}
	for _, rule := range rules {
		explained = append(explained, r.policy.Explain(rule, known, files, view.Yield))
	}
	return explained, nil
}

// read refuses rules that are invalid or cannot match.
func (r *Rules) read(rules []policy.Rule) (*policy.Policy, error) {
	var declared []string
	for _, tool := range r.hostTools {
		declared = append(declared, tool.Name)
	}
	read, err := policy.New(rules, r.normalize, r.urls, declared...)
	if err == nil && len(rules) > 0 && !r.stored {
		err = read.Check(r.known())
	}
	if err != nil {
		return nil, invalid(err.Error()+".", "Correct that rule.")
	}
	return read, nil
}

// known has the built-in tools of every toolset, since a rule may be written before its toolset is turned on.
func (r *Rules) known() policy.Known {
	known := policy.Known{Plugins: r.plugins}
	for _, tool := range slices.Concat(r.registry.List(policy.ActMode), BuiltInTools()) {
		known.Tools = append(known.Tools, policy.Subject{Tool: tool.Name, Label: tool.Label, Toolset: tool.Toolset, Effect: tool.Effect})
	}
	for _, tool := range r.hostTools {
		for _, effect := range []policy.Effect{policy.Read, policy.Act} {
			known.Tools = append(known.Tools, policy.Subject{Tool: tool.Name, Effect: effect})
		}
	}
	return known
}
