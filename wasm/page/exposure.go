package page

import (
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

// Exposure is the built-in tools that other agents may call, in any mode.
type Exposure struct {
	// Offered gives the tools that the gate offers in the present mode.
	Offered func() []*tools.Tool

	tools []*tools.Tool
	page  *Page
}

// Choose reads the option expose: true, or names of tools and toolsets.
func (e *Exposure) Choose(option gjson.Result, registry *tools.Registry) error {
	if option.Type != gjson.Null && !option.IsBool() && !option.IsArray() {
		return tools.Fail(tools.InvalidArguments, "expose must be a boolean or an array.", `Give true, or names such as ["files"].`)
	}
	builtIn := slices.DeleteFunc(registry.List(policy.ActMode), func(tool *tools.Tool) bool { return tool.Toolset == "" || tool.Toolset == tools.Catalog })
	if !option.IsArray() {
		// The agent toolset works on this conversation, and its sub-agents spend the user's tokens.
		e.tools = slices.DeleteFunc(builtIn, func(tool *tools.Tool) bool { return !option.Bool() || tool.Toolset == "agent" })
		return nil
	}
	for _, name := range option.Array() {
		known := false
		for _, tool := range builtIn {
			if tool.Name == name.Str || tool.Toolset == name.Str {
				if known = true; !slices.Contains(e.tools, tool) {
					e.tools = append(e.tools, tool)
				}
			}
		}
		if !known {
			return tools.Fail(tools.InvalidArguments, fmt.Sprintf("expose names %s, which is no built-in tool or toolset of this agent.", name.Raw), "Correct it, or add its toolset to toolsets.")
		}
	}
	return nil
}

// Has reports whether a tool is exposed.
func (e *Exposure) Has(tool *tools.Tool) bool { return slices.Contains(e.tools, tool) }

// Refresh registers with modelContext the exposed tools that are offered now.
func (e *Exposure) Refresh(ctx context.Context) {
	if e.page == nil || len(e.tools) == 0 {
		return
	}
	e.page.Expose(ctx, func() []*tools.Tool {
		return slices.DeleteFunc(e.Offered(), func(tool *tools.Tool) bool { return !e.Has(tool) })
	})
}

// Expose makes the tools that current returns the ones that this agent has
// registered with modelContext. The prefix keeps them off the page's own names.
func (p *Page) Expose(ctx context.Context, current func() []*tools.Tool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	definitions := []any{}
	for _, tool := range current() {
		definitions = append(definitions, map[string]any{
			"tool": tool.Name, "name": "tabkeel_" + tool.Name, "description": tool.Description, "inputSchema": tool.InputSchema,
			"annotations": map[string]any{"readOnlyHint": tool.Effect == policy.Read, "untrustedContentHint": true},
		})
	}
	request, _ := tools.Encode(definitions) // The registry has checked each schema.
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	refusal, err := p.ask(ctx, "registerTools", string(request))
	if err != nil {
		refusal = err.Error()
	}
	if p.notExposed = nil; refusal != "" {
		p.notExposed = tools.Fail(tools.Unavailable, "Tabkeel's tools could not be exposed: "+refusal+".", "Let only one agent of a page expose them, on a page where WebMCP is allowed.")
	}
	p.report()
}
