package api

import (
	"context"
	"strings"
	"time"

	agenttools "tabkeel/tools/agent"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/window"
)

// CompactParams asks for a summary of the old part of the conversation.
type CompactParams struct {
	// Focus says what the summary should keep.
	Focus string `json:"focus,omitempty"`
}

func (r *runtime) compact(ctx context.Context, params CompactParams) (agent.Result, error) {
	return r.agent.Compact(ctx, params.Focus)
}

// compactCommand reads "/compact" and what follows it.
func compactCommand(params PromptParams) (CompactParams, bool) {
	words := strings.Fields(params.Text)
	if len(params.Attachments) > 0 || len(words) == 0 || !strings.EqualFold(words[0], "/compact") {
		return CompactParams{}, false
	}
	return CompactParams{strings.Join(words[1:], " ")}, true
}

func (r *runtime) windowConfig(options Options) window.Config {
	return window.Config{
		Record: r.conversation, Mode: r.currentMode, Tools: r.gate.Listed, Instructions: options.Instructions, Facts: r.mainFacts,
		Crowded:      r.registry.Crowded,
		Persona:      r.persona,
		Model:        func() (*window.Model, error) { return r.modelWithin(options.Limits) },
		OnCompaction: func(event window.CompactionEvent) { r.emit(event) },
	}
}

// facts is the dynamic layer of the prompt.
func (r *runtime) facts(ctx context.Context) []window.Fact {
	// Facts are read before each request, so this also brings in a tool that the last call registered.
	r.syncPage(ctx)
	date := window.Fact{ID: "date", Text: time.Now().Format("Today is Monday, 2006-01-02, in time zone UTC-07:00.")}
	return append([]window.Fact{date, r.catalogFact(), r.tabsFact()}, r.instructionFacts(ctx)...)
}

// mainFacts adds what sub-agents do not share.
func (r *runtime) mainFacts(ctx context.Context) []window.Fact {
	return append(append(r.facts(ctx), window.Fact{ID: "todos", Text: agenttools.TodosText(r.storedTodos())}), r.pageFacts()...)
}

// modelWithin returns the current model, unless the limits could not be kept with it.
func (r *runtime) modelWithin(limits agent.Limits) (*window.Model, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.model == nil:
		return nil, invalid("No model is set.", "Give the model option, or call setModel.")
	case limits.Cost > 0 && r.model.config.Prices == nil:
		return nil, invalid("limits.cost is set, but the model has no prices.", "Give model.prices, or use limits.tokens.")
	}
	return &window.Model{Model: r.model.Model, Config: r.model.config, Lean: r.registry.Lean()}, nil
}
