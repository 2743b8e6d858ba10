package agent

import (
	"context"

	"tabkeel/wasm/llm"
)

// GoOn resumes a run that began on another page, with the message at from. Its
// replies so far count against the limits, or a model that kept navigating would meet none.
func (a *Agent) GoOn(ctx context.Context, from int) (Result, error) {
	return a.run(ctx, func(ctx context.Context, r *run) error {
		messages := a.config.Conversation.Messages()
		from = min(max(from, 0), len(messages))
		r.beginAt(from)
		for _, message := range messages[from:] {
			if message.Role != llm.Assistant {
				continue
			}
			if r.own.turns++; message.Usage != nil {
				r.spend(*message.Usage)
			}
		}
		return r.loop(ctx, nil)
	})
}

// From returns the index of the current run's first message.
func (a *Agent) From() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.current == nil {
		return 0
	}
	return a.current.from
}

func (r *run) beginAt(from int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.from = from
}
