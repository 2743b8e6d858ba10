package api

import (
	"tabkeel/tools"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/agent/subagent"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/recipe"
	"tabkeel/wasm/session"
	"tabkeel/wasm/window"
	"tabkeel/wasm/workspace"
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
	description := Description{Options: session.Options{}, Events: map[string]any{}, Methods: map[string]Signature{}, Tools: session.BuiltInTools()}
	_, description.HostMethods = hostMethods(nil)
	for _, event := range append(agent.Events(),
		session.ModeEvent{}, session.NoticeEvent{}, session.ToolsEvent{}, session.TodosEvent{}, workspace.ChangesEvent{}, workspace.FilesEvent{},
		conversation.ConversationEvent{}, recipe.RecipeEvent{}, window.CompactionEvent{}, subagent.SubagentEvent{},
	) {
		description.Events[event.EventName()] = event
	}
	for name, method := range methodsOf(&session.Session{}, nil) {
		description.Methods[name] = method.Signature
	}
	return description
}
