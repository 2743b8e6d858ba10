package api

import (
	"tabkeel/tools"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/agent/subagent"
	"tabkeel/wasm/window"
)

// Description is the public surface, for generating types and documentation.
type Description struct {
	Options     any
	Events      map[string]any
	Methods     map[string]Signature
	HostMethods map[string]Signature
	Tools       []*tools.Tool
}

// Contract describes the public surface. Its tools are not for running.
func Contract() Description {
	description := Description{
		Options: Options{}, Events: map[string]any{}, Methods: map[string]Signature{}, HostMethods: hostMethods(),
	}
	for _, event := range append(agent.Events(), ChangesEvent{}, FilesEvent{}, RecipeEvent{}, ModeEvent{}, NoticeEvent{}, ToolsEvent{}, TodosEvent{}, ConversationEvent{}, window.CompactionEvent{}, subagent.SubagentEvent{}) {
		description.Events[event.EventName()] = event
	}
	for name, method := range methods() {
		description.Methods[name] = method.Signature
	}
	for _, set := range toolsets() {
		description.Tools = append(description.Tools, set.tools(&runtime{web: WebSettings{Search: true, Browser: true, Tabs: true}})...)
	}
	description.Tools = append(description.Tools, new(webTabs).Tools()...)
	return description
}
