package api

import (
	"cmp"
	"context"
	"encoding/json"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/tools/policy"
	"tabkeel/wasm/agent"
)

// HostTool is a tool whose code stays in the page.
type HostTool struct {
	outside.Definition
	// ID is the page's number for it.
	ID int `json:"id"`
}

// HostToolID names a HostTool.
type HostToolID struct {
	ID int `json:"id"`
}

// HostToolCall asks the page to run a HostTool.
type HostToolCall struct {
	ID             int             `json:"id"`
	CallID         string          `json:"callId"`
	IdempotencyKey string          `json:"idempotencyKey"`
	Args           json.RawMessage `json:"args"`
}

func (r *runtime) addTool(_ context.Context, given HostTool) (Nothing, error) {
	tool, err := outside.New(given.Definition, "host", r.platform.Origin, func(ctx context.Context, call *tools.Call) (json.RawMessage, error) {
		return hostExecute.ask(ctx, r.platform.Host, HostToolCall{given.ID, call.ID, call.Key, call.Args})
	})
	if err != nil {
		return Nothing{}, err
	}
	if err := r.registry.Add(tool); err != nil {
		return Nothing{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hostTools[given.ID] = tool
	r.emit(ToolsEvent{})
	return Nothing{}, nil
}

func (r *runtime) removeTool(_ context.Context, params HostToolID) (Nothing, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if tool := r.hostTools[params.ID]; tool != nil {
		r.registry.Remove(tool)
		delete(r.hostTools, params.ID)
		r.emit(ToolsEvent{})
	}
	return Nothing{}, nil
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

func (r *runtime) tools(ctx context.Context, _ Nothing) ([]ToolInfo, error) {
	r.syncPage(ctx)
	infos := []ToolInfo{}
	for _, tool := range r.gate.Tools(r.currentMode()) {
		infos = append(infos, ToolInfo{tool.Name, tool.Description, tool.InputSchema, tool.Effect, tool.Toolset, tool.Origin, cmp.Or(tool.Source, "builtin"), tool.Label})
	}
	return infos, nil
}

// CallParams is a call that the host makes.
type CallParams struct {
	Name string          `json:"name"`
	Args json.RawMessage `json:"args,omitempty"`
}

func (r *runtime) call(ctx context.Context, params CallParams) (tools.Envelope, error) {
	if tool := r.registry.Get(params.Name); tool == nil || tool.Source == "webmcp" || tool.Toolset == tools.Catalog {
		r.syncPage(ctx)
	}
	return r.agent.Call(ctx, tools.Invocation{ID: agent.NewID(), Tool: params.Name, Args: params.Args, Caller: tools.ByHost}), nil
}
