package api

import (
	"context"
	"strings"

	"tabkeel/wasm/agent"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
)

// PromptParams is a message from the user.
type PromptParams struct {
	Text string `json:"text"`
	// Attachments are paths.
	Attachments []string `json:"attachments,omitempty"`
}

// TextParams is a queued message.
type TextParams struct {
	Text string `json:"text"`
}

func (r *runtime) prompt(ctx context.Context, params PromptParams) (agent.Result, error) {
	if r.stopReplay.Load() != nil {
		return agent.Result{}, errReplaying()
	}
	if command, ok := compactCommand(params); ok {
		return r.compact(ctx, command)
	}
	if len(params.Attachments) == 0 {
		if err := checkText(params.Text); err != nil {
			return agent.Result{}, err
		}
	}
	return r.agent.Prompt(ctx, func(ctx context.Context) ([]llm.Block, error) {
		var content []llm.Block
		if strings.TrimSpace(params.Text) != "" {
			content = append(content, llm.Block{Type: llm.Text, Text: params.Text})
		}
		for _, path := range params.Attachments {
			blocks, err := r.attachment(ctx, path)
			if err != nil {
				return nil, err
			}
			content = append(content, blocks...)
		}
		return content, nil
	})
}

func (r *runtime) resume(ctx context.Context, _ Nothing) (agent.Result, error) {
	if r.stopReplay.Load() != nil {
		return agent.Result{}, errReplaying()
	}
	return r.agent.Resume(ctx)
}

func (r *runtime) steer(ctx context.Context, params TextParams) (running bool, err error) {
	if err := checkText(params.Text); err != nil {
		return false, err
	}
	return r.agent.Send(ctx, params.Text, conversation.Steer)
}

func (r *runtime) followUp(ctx context.Context, params TextParams) (running bool, err error) {
	if err := checkText(params.Text); err != nil {
		return false, err
	}
	return r.agent.Send(ctx, params.Text, conversation.FollowUp)
}

func (r *runtime) abort(context.Context, Nothing) (Nothing, error) {
	r.abortRecipe()
	r.agent.Abort()
	r.team.Stop()
	return Nothing{}, nil
}

func (r *runtime) messages(ctx context.Context, _ Nothing) ([]llm.Message, error) {
	_, err := r.conversation.Sync(ctx)
	return list(r.conversation.Messages()), err
}

func checkText(text string) error {
	if strings.TrimSpace(text) == "" {
		return invalid("The message is empty.", "Say what the agent should do.")
	}
	return nil
}
