package agent

import (
	"cmp"
	"context"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/seen"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
)

// run is the state of one Prompt or Resume.
type run struct {
	*Agent
	cancel context.CancelFunc
	ended  chan struct{}
	// drained, guarded by queue, says that the run has had its last look at the queue.
	drained bool
	// allowance is what the limits are held against: own, or the parent's.
	allowance *spending
	own       spending
	// from, guarded by mu, is the index of the run's first message.
	from int

	last    llm.Message
	repeats repeats
	// nonAnswers counts the latest replies that held neither an answer nor a call.
	nonAnswers int
}

func (r *run) loop(ctx context.Context, compose Compose) error {
	if compose != nil {
		content, err := compose(ctx)
		if err != nil {
			return err
		}
		if err := r.say(ctx, llm.Message{Role: llm.User, Content: content}); err != nil {
			return err
		}
	}
	for turn := 1; ctx.Err() == nil; turn++ {
		owed := conversation.AwaitsReply(r.config.Conversation.Messages())
		due, err := r.due(ctx, owed)
		if err != nil || !owed && len(due) == 0 {
			return cmp.Or(err, ctx.Err())
		}
		if err := r.allowance.takeTurn(r.config.Limits); err != nil {
			return err
		}
		if text := reminder(r.config.Conversation.Messages()); text != "" {
			if err := r.say(ctx, llm.Message{Role: llm.User, Content: []llm.Block{{Type: llm.Context, Text: text}}}); err != nil {
				return err
			}
		}
		for _, queued := range due {
			if err := r.deliver(ctx, queued); err != nil {
				return err
			}
		}
		r.config.Emit(TurnStartEvent{turn})
		err = r.turn(ctx)
		r.config.Emit(TurnEndEvent{turn})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *run) turn(ctx context.Context) error {
	reply, err := r.reply(ctx)
	if err != nil {
		return err
	}
	if len(reply.Calls()) == 0 || reply.Void() {
		return r.judge(reply)
	}
	r.nonAnswers = 0
	return r.answerCalls(ctx, reply)
}

// say records a message that arrives whole.
func (r *run) say(ctx context.Context, message llm.Message, sightings ...seen.Sighting) error {
	for i, block := range message.Content {
		message.Content[i] = r.config.Pictures.Fit(context.WithoutCancel(ctx), block)
	}
	if message.Role == llm.User {
		message.Content = append(message.Content, r.config.Window.Context(context.WithoutCancel(ctx), message)...)
	}
	message.ID, message.Time = cmp.Or(message.ID, tools.NewID()), time.Now().UnixMilli()
	r.config.Emit(MessageStartEvent{message})
	return r.record(ctx, message, sightings...)
}

// record outlives an abort, so that no call is left without its result.
func (r *run) record(ctx context.Context, message llm.Message, sightings ...seen.Sighting) error {
	err := r.config.Conversation.Append(context.WithoutCancel(ctx), message, sightings...)
	if err == nil {
		r.config.Emit(MessageEndEvent{message})
	}
	return err
}
