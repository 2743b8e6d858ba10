package agent

import (
	"context"
	"slices"

	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
)

// due returns the queued messages for the next turn. With no reply owed, none
// means that the run is over.
func (r *run) due(ctx context.Context, owed bool) ([]conversation.Queued, error) {
	for {
		due, err := r.look(ctx, owed, false)
		if err != nil || owed || len(due) > 0 {
			return due, err
		}
		waited := r.config.Settle(ctx, r.sent)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !waited {
			return r.look(ctx, false, true)
		}
	}
}

func (r *run) look(ctx context.Context, owed, last bool) ([]conversation.Queued, error) {
	r.queue.Lock()
	defer r.queue.Unlock()
	queue, err := r.config.Conversation.Queue(ctx)
	var due []conversation.Queued
	for _, queued := range queue {
		if queued.Delivery != conversation.FollowUp {
			due, owed = append(due, queued), owed || queued.Delivery != conversation.Aside
		}
	}
	if owed {
		return due, err
	}
	// Follow-ups come one at a time, each when the work before it is done.
	if i := slices.IndexFunc(queue, conversation.Queued.FromUser); i >= 0 && last {
		return append(due, queue[i]), err
	}
	r.drained = last
	return nil, err
}

func (r *run) deliver(ctx context.Context, queued conversation.Queued) error {
	block := llm.Block{Type: llm.Context, Text: "\n" + queued.Text}
	if queued.FromUser() {
		block, r.repeats = llm.Block{Type: llm.Text, Text: queued.Text}, repeats{}
	}
	return r.say(ctx, llm.Message{ID: queued.ID, Role: llm.User, Content: []llm.Block{block}})
}
