package api

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

// takeSettings refuses bad limits, servers, plugins and rules, and opens nothing.
func (r *runtime) takeSettings(options Options) error {
	if limits := options.Limits; limits.Turns < 0 || limits.Tokens < 0 || limits.Cost < 0 || limits.Subagents < 0 {
		return invalid("One of the limits is negative.", "Give a number above 0, or leave it out.")
	}
	if err := r.checkMCP(options.MCP); err != nil {
		return err
	}
	if err := checkPlugins(options.Plugins); err != nil {
		return err
	}
	if r.web = options.Web; r.web.SearXNG != "" {
		if _, err := policy.Origin(r.web.SearXNG); err != nil {
			return invalid("web.searxng is not an http or https address.", "Give the address of the instance, such as https://search.example.com.")
		}
	}
	var err error
	r.options = options
	r.policy, err = r.readPolicy(options.Policy)
	return err
}

// checkOptions tries settings on a runtime that never starts.
func (r *runtime) checkOptions(_ context.Context, options Options) (Nothing, error) {
	trial := &runtime{platform: r.platform, registry: tools.NewRegistry()}
	// The rules are held against this agent's tools too.
	options.Tools, options.Plugins = r.options.Tools, append(options.Plugins, r.options.Plugins...)
	if err := trial.takeSettings(options); err != nil {
		return Nothing{}, err
	}
	return Nothing{}, trial.addToolsets(options.Toolsets)
}
