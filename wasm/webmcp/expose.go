package webmcp

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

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
