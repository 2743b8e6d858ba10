package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/tools/policy"
	"tabkeel/wasm/window"
)

// ToolsEvent says that tools have come, gone or changed, or that a source has a new status.
type ToolsEvent struct{}

// EventName implements agent.Event.
func (ToolsEvent) EventName() string { return "tools" }

// newSource adds a source of outside tools.
func (r *runtime) newSource(kind, name string) *outside.Source {
	source := outside.NewSource(r.registry, kind, name, func() { r.emit(ToolsEvent{}) })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sources = append(r.sources, source)
	return source
}

// onClose has stop called when the agent closes.
func (r *runtime) onClose(stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closers = append(r.closers, stop)
}

func (r *runtime) listSources(ctx context.Context, _ Nothing) ([]outside.Status, error) {
	r.syncPage(ctx)
	r.mu.Lock()
	sources := r.sources
	r.mu.Unlock()
	statuses := []outside.Status{}
	for _, source := range sources {
		statuses = append(statuses, source.Status())
	}
	return statuses, nil
}

// catalogFact gives the model a hint of what tool_search can find. It has no
// count and few names, so that it seldom changes.
func (r *runtime) catalogFact() window.Fact {
	fact := window.Fact{ID: "more-tools"}
	if !r.registry.Crowded() {
		return fact
	}
	var origins, samples []string
	hidden := slices.DeleteFunc(r.registry.List(policy.ActMode), func(tool *tools.Tool) bool { return tool.Toolset != "" })
	for _, tool := range hidden {
		if !slices.Contains(origins, tool.Origin) && len(origins) < 5 {
			origins = append(origins, tool.Origin)
		}
		if len(samples) < 8 {
			samples = append(samples, tool.Name)
		}
	}
	if len(hidden) > 0 {
		fact.Text = fmt.Sprintf("Many more tools, such as %s, come from %s. Use tool_search before you say that something cannot be done.",
			strings.Join(samples, ", "), strings.Join(origins, ", "))
	}
	return fact
}
