package api

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/gate"
	"tabkeel/vfs/records"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/agent/subagent"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/window"
)

func (r *runtime) newTeam(options Options) *subagent.Team {
	return subagent.New(subagent.Config{
		Parent: r.agent, Conversation: r.conversation, Gate: r.gate, Limits: options.Limits, Emit: r.emit,
		Prepare: func(ctx context.Context) error {
			if !r.agent.Running() {
				r.readInstructions(ctx)
			}
			return nil
		},
		Room: func() int { return r.window.ResultRoom(subagent.DefaultLimit) },
		Window: func(own *conversation.Conversation, through *gate.Gate) agent.Window {
			config := r.windowConfig(options)
			config.Record, config.Mode, config.Tools, config.Facts = own, through.Mode, through.Listed, r.facts
			config.Instructions = strings.TrimSpace(config.Instructions + "\n\n" + subagent.Instructions)
			config.OnCompaction = func(window.CompactionEvent) {}
			return window.New(config)
		},
	})
}

func (r *runtime) subagentTools() []*tools.Tool {
	return subagent.Tools(func() *subagent.Team { return r.team })
}

func (r *runtime) settle(ctx context.Context, sent <-chan struct{}) bool {
	return r.team.Settle(ctx, sent)
}

// waitsElsewhere finds a run in another tab that its messages do not show: the
// model has had the last word, and a sub-agent is still at work.
func (r *runtime) waitsElsewhere(ctx context.Context, children []subagent.Subagent) bool {
	if !slices.ContainsFunc(children, func(child subagent.Subagent) bool { return child.State == subagent.Running }) {
		return false
	}
	release, err := r.conversation.TryClaim(ctx, "")
	if err == nil {
		release()
	}
	return errors.Is(err, records.ErrHeld)
}

func (r *runtime) listSubagents(ctx context.Context, _ Nothing) ([]subagent.Subagent, error) {
	if _, err := r.conversation.Sync(ctx); err != nil {
		return nil, err
	}
	return r.team.List(ctx)
}
