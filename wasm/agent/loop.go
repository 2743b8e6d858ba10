package agent

import (
	"context"
	"crypto/rand"
	"time"

	"tabkeel/wasm/llm"
)

// run is the state of one Prompt or Resume.
type run struct {
	*Agent
	cancel context.CancelFunc
	ended  chan struct{}
	// drained, guarded by mu, says that the run has had its last look at the queues.
	drained bool

	last    llm.Message
	usage   llm.Usage
	repeats repeats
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
		owed := awaitsReply(r.config.Transcript.Messages())
		if !owed && !r.hasQueued() {
			return nil
		}
		if err := r.config.Limits.check(turn, r.usage); err != nil {
			return err
		}
		for _, text := range r.dequeue(!owed) {
			r.repeats = repeats{}
			if err := r.say(ctx, llm.Message{Role: llm.User, Content: []llm.Block{{Type: llm.Text, Text: text}}}); err != nil {
				return err
			}
		}
		r.config.Emit(TurnStartEvent{turn})
		err := r.turn(ctx)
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
	if len(reply.Calls()) > 0 {
		return r.answerCalls(ctx, reply)
	}
	switch {
	case reply.Stop == llm.StopLength:
		return limitReached("The reply was cut off at the model's output limit.", "Ask it to go on, or raise model.maxTokens.")
	case reply.Stop == llm.StopRefusal && reply.Text() == "":
		return &Failure{Code: "refused", Message: "The model refused to answer.", Hint: "Word the request differently, or try another model."}
	}
	return nil
}

// awaitsReply reports whether the last word is not the model's.
func awaitsReply(messages []llm.Message) bool {
	if len(messages) == 0 {
		return false
	}
	last := messages[len(messages)-1]
	return last.Role != llm.Assistant || last.Stop == llm.StopAborted || last.Stop == llm.StopError
}

func (r *run) hasQueued() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drained = len(r.steering)+len(r.followUps) == 0
	return !r.drained
}

// dequeue takes all the steering, or else one follow-up if the model is done.
func (r *run) dequeue(done bool) (texts []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.steering) > 0 || !done {
		texts, r.steering = r.steering, nil
	} else {
		texts, r.followUps = r.followUps[:1], r.followUps[1:]
	}
	return texts
}

// say records a message that arrives whole.
func (r *run) say(ctx context.Context, message llm.Message) error {
	if message.Role == llm.User {
		message.Content = append(message.Content, r.config.Window.Context(ctx)...)
	}
	message.ID, message.Time = NewID(), time.Now().UnixMilli()
	r.config.Emit(MessageStartEvent{message})
	return r.record(ctx, message)
}

// record outlives an abort, so that no call is left without its result.
func (r *run) record(ctx context.Context, message llm.Message) error {
	if err := r.config.Transcript.Append(context.WithoutCancel(ctx), message); err != nil {
		return err
	}
	r.config.Emit(MessageEndEvent{message})
	return nil
}

// NewID returns an id for a message or a call.
func NewID() string { return rand.Text()[:16] }
