package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tabkeel/tools/policy"
	"tabkeel/vfs/records"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/agent/subagent"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/recipe"
	"tabkeel/wasm/workspace"
)

// Runs starts, steers and stops the work on one conversation.
type Runs struct {
	agent        *agent.Agent
	team         *subagent.Team
	conversation *conversation.Conversation
	readings     *readings
	uploads      *workspace.Uploads
	recipes      *recipe.Player
}

// Prompt adds a message from the user, with the paths of its attachments, and runs until the model is done.
func (r *Runs) Prompt(ctx context.Context, text string, attachments []string) (agent.Result, error) {
	if err := r.recipes.CheckIdle(); err != nil {
		return agent.Result{}, err
	}
	if len(attachments) == 0 {
		if err := checkText(text); err != nil {
			return agent.Result{}, err
		}
		if words := strings.Fields(text); strings.EqualFold(words[0], "/compact") {
			return r.Compact(ctx, strings.Join(words[1:], " "))
		}
	}
	return r.agent.Prompt(ctx, func(ctx context.Context) ([]llm.Block, error) {
		var content []llm.Block
		if strings.TrimSpace(text) != "" {
			content = append(content, llm.Block{Type: llm.Text, Text: text})
		}
		for _, name := range attachments {
			blocks, err := r.uploads.Attachment(ctx, name)
			if err != nil {
				return nil, err
			}
			content = append(content, blocks...)
		}
		return content, nil
	})
}

// Resume goes on from where the conversation ends.
func (r *Runs) Resume(ctx context.Context) (agent.Result, error) {
	if err := r.recipes.CheckIdle(); err != nil {
		return agent.Result{}, err
	}
	return r.agent.Resume(ctx)
}

// Compact summarises the old part of the conversation.
func (r *Runs) Compact(ctx context.Context, focus string) (agent.Result, error) {
	return r.agent.Compact(ctx, focus)
}

// Send queues a message from the user, and reports whether a run will take it.
func (r *Runs) Send(ctx context.Context, text string, delivery conversation.Delivery) (running bool, err error) {
	if err := checkText(text); err != nil {
		return false, err
	}
	return r.agent.Send(ctx, text, delivery)
}

// tell queues a note that the model gets with its next turn.
func (r *Runs) tell(ctx context.Context, text string) error {
	// A note names files, and may quote them.
	if err := r.readings.Add(ctx, policy.Workspace); err != nil {
		return err
	}
	_, err := r.agent.Send(ctx, text, conversation.Aside)
	return err
}

// Abort stops the recipe, the run and the sub-agents, and waits for them to end.
func (r *Runs) Abort() {
	r.recipes.Abort()
	r.agent.Abort()
	r.team.Stop()
}

// Messages gives the conversation, with what other tabs have added.
func (r *Runs) Messages(ctx context.Context) ([]conversation.ShownMessage, error) {
	_, err := r.conversation.Sync(ctx)
	return r.conversation.Shown(), err
}

// Subagents lists the conversation's sub-agents.
func (r *Runs) Subagents(ctx context.Context) ([]subagent.Subagent, error) {
	if _, err := r.conversation.Sync(ctx); err != nil {
		return nil, err
	}
	return r.team.List(ctx)
}

// waitsElsewhere finds a run in another tab that its messages do not show: the
// model has had the last word, and a sub-agent is still at work.
func (r *Runs) waitsElsewhere(ctx context.Context, children []subagent.Subagent) bool {
	if !slices.ContainsFunc(children, func(child subagent.Subagent) bool { return child.State == subagent.Running }) {
		return false
	}
	release, err := r.conversation.TryClaim(ctx, "")
	if err == nil {
		release()
	}
	return errors.Is(err, records.ErrHeld)
}

func checkText(text string) error {
	if strings.TrimSpace(text) == "" {
		return invalid("The message is empty.", "Say what the agent should do.")
	}
	return nil
}
