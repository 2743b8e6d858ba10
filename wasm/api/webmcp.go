package api

import (
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/webmcp"
	"tabkeel/wasm/window"
)

// pageTools is the runtime's side of WebMCP.
type pageTools struct {
	page *webmcp.Page
	// used says that the page's tools and context reach the model.
	used bool
	// inTabs says the same of the agent's tabs.
	inTabs bool
	// exposed are the built-in tools for other agents, in any mode.
	exposed []*tools.Tool
}

// chooseExposed reads the option expose: true, or names of tools and toolsets.
func (r *runtime) chooseExposed(option gjson.Result) error {
	if option.Type != gjson.Null && !option.IsBool() && !option.IsArray() {
		return invalid("expose must be a boolean or an array.", `Give true, or names such as ["files"].`)
	}
	builtIn := slices.DeleteFunc(r.registry.List(policy.ActMode), func(tool *tools.Tool) bool { return tool.Toolset == "" || tool.Toolset == tools.Catalog })
	if !option.IsArray() {
		// The agent toolset works on this conversation, and its sub-agents spend the user's tokens.
		r.webmcp.exposed = slices.DeleteFunc(builtIn, func(tool *tools.Tool) bool { return !option.Bool() || tool.Toolset == "agent" })
		return nil
	}
	for _, name := range option.Array() {
		known := false
		for _, tool := range builtIn {
			if tool.Name == name.Str || tool.Toolset == name.Str {
				if known = true; !slices.Contains(r.webmcp.exposed, tool) {
					r.webmcp.exposed = append(r.webmcp.exposed, tool)
				}
			}
		}
		if !known {
			return invalid(fmt.Sprintf("expose names %s, which is no built-in tool or toolset of this agent.", name.Raw), "Correct it, or add its toolset to toolsets.")
		}
	}
	return nil
}

func (r *runtime) startWebMCP(ctx context.Context, options Options) {
	used := options.WebMCP == nil || *options.WebMCP
	r.webmcp.inTabs = used && r.web.Tabs
	// An extension's own page is no site, and browsers refuse to list its tools.
	used = used && (!r.web.Tabs || policy.OnWeb(r.platform.Origin))
	if r.platform.ModelContext == nil || !used && len(r.webmcp.exposed) == 0 {
		return
	}
	r.webmcp.page, r.webmcp.used = webmcp.New(r.platform.ModelContext, r.newSource("webmcp", r.platform.Origin)), used
	r.exposeTools(ctx)
	if used {
		r.syncPage(ctx)
		following, stop := context.WithCancel(context.WithoutCancel(ctx))
		r.onClose(stop)
		go r.webmcp.page.Follow(following)
	}
}

// syncPage does not wait for toolchange, which may come after the next request has left.
func (r *runtime) syncPage(ctx context.Context) {
	if r.webmcp.used {
		r.webmcp.page.Sync(ctx)
	}
	if r.webmcp.inTabs {
		r.syncTabs(ctx)
	}
}

func (r *runtime) pageFacts() []window.Fact {
	if !r.webmcp.used && !r.webmcp.inTabs {
		return nil
	}
	var pages []*webmcp.Page
	if r.webmcp.used {
		pages = append(pages, r.webmcp.page)
	}
	for _, tab := range r.tabPages() {
		pages = append(pages, tab.Page)
	}
	return webmcp.Facts(r.conversation.Messages(), pages...)
}

func (r *runtime) exposeTools(ctx context.Context) {
	if r.webmcp.page == nil || len(r.webmcp.exposed) == 0 {
		return
	}
	r.webmcp.page.Expose(ctx, func() []*tools.Tool {
		return slices.DeleteFunc(r.gate.Tools(r.currentMode()), func(tool *tools.Tool) bool { return !slices.Contains(r.webmcp.exposed, tool) })
	})
}

func (r *runtime) callExposed(ctx context.Context, params CallParams) (tools.Envelope, error) {
	if !slices.Contains(r.webmcp.exposed, r.registry.Get(params.Name)) {
		return tools.Failure(tools.Fail(tools.NotFound, params.Name+" is not exposed.", "Call one of the tools that modelContext lists.")), nil
	}
	return r.agent.Call(ctx, tools.Invocation{ID: agent.NewID(), Tool: params.Name, Args: params.Args, Caller: tools.ByOutside}), nil
}
