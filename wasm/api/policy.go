package api

import (
	"context"
	"slices"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
	"tabkeel/vfs/listing"
)

// PolicyParams is a list of rules.
type PolicyParams struct {
	Rules []policy.Rule `json:"rules"`
}

// knownTools lists the built-in tools of every toolset, since a rule may be written before its toolset is turned on.
func (r *runtime) knownTools(options Options) policy.Known {
	known := policy.Known{Plugins: len(options.Plugins) > 0}
	all := slices.Concat(r.tabs.Tools(), r.registry.List(policy.ActMode))
	for _, set := range toolsets() {
		all = append(all, set.tools(r)...)
	}
	// web_search is made only where something can answer it.
	for _, tool := range append(all, &tools.Tool{Name: "web_search", Toolset: "web", Effect: policy.Net}) {
		known.Tools = append(known.Tools, policy.Subject{Tool: tool.Name, Label: tool.Label, Toolset: tool.Toolset, Effect: tool.Effect})
	}
	for _, tool := range options.Tools {
		for _, effect := range []policy.Effect{policy.Read, policy.Act} {
			known.Tools = append(known.Tools, policy.Subject{Tool: tool.Name, Effect: effect})
		}
	}
	return known
}

// readPolicy refuses rules that are invalid or cannot match.
func (r *runtime) readPolicy(rules []policy.Rule) (*policy.Policy, error) {
	var declared []string
	for _, tool := range r.options.Tools {
		declared = append(declared, tool.Name)
	}
	read, err := policy.New(rules, r.platform.Normalize, declared...)
	if err == nil && len(rules) > 0 && !r.options.StoredPolicy {
		err = read.Check(r.knownTools(r.options))
	}
	if err != nil {
		return nil, invalid(err.Error()+".", "Correct that rule.")
	}
	return read, nil
}

func (r *runtime) setPolicy(_ context.Context, params PolicyParams) (Nothing, error) {
	if params.Rules == nil {
		return Nothing{}, invalid("The rules are missing.", "Give an array, or [] for the defaults.")
	}
	next, err := r.readPolicy(params.Rules)
	if err == nil {
		r.policy.Adopt(next)
	}
	return Nothing{}, err
}

func (r *runtime) explainPolicy(ctx context.Context, params PolicyParams) ([]policy.RuleMatches, error) {
	view := r.files.View(ctx, nil)
	var files []vfs.Path
	if slices.ContainsFunc(params.Rules, func(rule policy.Rule) bool { return rule.Path != "" }) {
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
	known, explained := r.knownTools(r.options), []policy.RuleMatches{}
	for _, rule := range params.Rules {
		explained = append(explained, r.policy.Explain(rule, known, files, view.Yield))
	}
	return explained, nil
}
