package session

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/tools/policy"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/page"
)

// ToolsEvent says that tools have come, gone or changed, or that a source has a new status.
type ToolsEvent struct{}

// EventName implements agent.Event.
func (ToolsEvent) EventName() string { return "tools" }

// HostTool is a tool whose code stays in the page.
type HostTool struct {
	outside.Definition
	// ID is the page's number for it.
	ID int `json:"id"`
}

// HostToolCall asks the page to run a HostTool.
type HostToolCall struct {
	ID             int             `json:"id"`
	CallID         string          `json:"callId"`
	IdempotencyKey string          `json:"idempotencyKey"`
	Args           json.RawMessage `json:"args"`
}

// ToolInfo describes a tool.
type ToolInfo struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Effect      policy.Effect   `json:"effect" jsonschema:"enum=read,enum=write,enum=net,enum=act"`
	// Toolset is set for a built-in tool.
	Toolset string `json:"toolset,omitempty"`
	// Origin is set for an outside tool.
	Origin string `json:"origin,omitempty"`
	Source string `json:"source" jsonschema:"enum=builtin,enum=host,enum=webmcp,enum=mcp,enum=plugin"`
	// Label is an outside tool's own name.
	Label string `json:"label,omitempty"`
}

// Tools lets the page list an agent's tools, call them, and add its own.
type Tools struct {
	sources  *outside.Sources
	pages    *page.Pages
	exposure *page.Exposure
	agent    *agent.Agent
	execute  Ask[HostToolCall, json.RawMessage]

	mu       sync.Mutex
	fromHost map[int]*tools.Tool
}

// Add registers a tool of the page's.
func (t *Tools) Add(given HostTool) error {
	tool, err := outside.New(given.Definition, "host", t.pages.Origin, func(ctx context.Context, call *tools.Call) (json.RawMessage, error) {
		return t.execute(ctx, HostToolCall{given.ID, call.ID, call.Key, call.Args})
	})
	if err != nil {
		return err
	}
	if err := t.sources.Registry.Add(tool); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fromHost[given.ID] = tool
	t.sources.OnChange()
	return nil
}

// Remove takes such a tool away.
func (t *Tools) Remove(id int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if tool := t.fromHost[id]; tool != nil {
		t.sources.Registry.Remove(tool)
		delete(t.fromHost, id)
		t.sources.OnChange()
	}
}

func (t *Tools) current(ctx context.Context) []*tools.Tool {
	t.pages.Sync(ctx)
	return t.exposure.Offered()
}

// List describes the tools of the present mode.
func (t *Tools) List(ctx context.Context) ([]ToolInfo, error) {
	infos := []ToolInfo{}
	for _, tool := range t.current(ctx) {
		infos = append(infos, ToolInfo{tool.Name, tool.Description, tool.InputSchema, tool.Effect, tool.Toolset, tool.Origin, cmp.Or(tool.Source, "builtin"), tool.Label})
	}
	return infos, nil
}

// Sources says how each source of outside tools is doing.
func (t *Tools) Sources(ctx context.Context) ([]outside.Status, error) {
	t.pages.Sync(ctx)
	return t.sources.Statuses(), nil
}

// Call makes a call for the page.
func (t *Tools) Call(ctx context.Context, name string, args json.RawMessage) (tools.Envelope, error) {
	if tool := t.sources.Registry.Get(name); tool == nil || tool.Source == "webmcp" || tool.Toolset == tools.Catalog {
		t.pages.Sync(ctx)
	}
	return t.agent.Call(ctx, tools.Invocation{ID: tools.NewID(), Tool: name, Args: args, Caller: tools.ByHost}), nil
}

// CallExposed makes a call for another agent.
func (t *Tools) CallExposed(ctx context.Context, name string, args json.RawMessage) (tools.Envelope, error) {
	if !t.exposure.Has(t.sources.Registry.Get(name)) {
		return tools.Failure(tools.Fail(tools.NotFound, name+" is not exposed.", "Call one of the tools that modelContext lists.")), nil
	}
	return t.agent.Call(ctx, tools.Invocation{ID: tools.NewID(), Tool: name, Args: args, Caller: tools.ByOutside}), nil
}
