// Package agent runs the loop: ask the model, run its calls, and ask again until
// it is done. Prompts, policy and storage sit outside it.
package agent

import (
	"context"
	"sync"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/wasm/llm"
)

// Transcript is where messages are recorded.
type Transcript interface {
	Messages() []llm.Message
	Append(ctx context.Context, message llm.Message) error
}

// Window stands between the transcript and the model.
type Window interface {
	// Reply streams the model's answer to the transcript, as llm.Model does.
	// spent is all that it took, which may be more than one request.
	Reply(ctx context.Context, listener llm.Listener) (reply llm.Message, spent llm.Usage, err error)
	Compact(ctx context.Context, focus string) (spent llm.Usage, err error)
	// Context is what to add to the message before the next request.
	Context(ctx context.Context) []llm.Block
	// ResultRoom is the most bytes for each result of a reply with that many calls.
	ResultRoom(calls int) int
}

// Gate runs tools.
type Gate interface {
	Call(ctx context.Context, invocation tools.Invocation) tools.Envelope
	Effect(tool string) policy.Effect
	// Keep stores the whole of a result that is cut, and returns its path or "".
	Keep(ctx context.Context, extension string, whole []byte) string
}

// Config is what an agent is made of.
type Config struct {
	Transcript Transcript
	Window     Window
	Gate       Gate
	Limits     Limits
	// Emit is called from several goroutines, and must not call the agent.
	Emit func(Event)
}

// Agent runs one conversation, one run at a time.
type Agent struct {
	config Config

	mu        sync.Mutex
	current   *run
	steering  []string
	followUps []string
}

// New returns an idle agent.
func New(config Config) *Agent {
	if config.Limits.Turns == 0 {
		config.Limits.Turns = DefaultTurns
	}
	return &Agent{config: config}
}

// Compose builds the user's message once the run has begun, so that an abort
// reaches it too.
type Compose func(ctx context.Context) ([]llm.Block, error)

// Prompt adds a message from the user and runs until the model is done. It
// fails only if a run is under way; how the run ended is in the result.
func (a *Agent) Prompt(ctx context.Context, compose Compose) (Result, error) {
	return a.run(ctx, func(ctx context.Context, r *run) error { return r.loop(ctx, compose) })
}

// Compact is a run that only summarises the old part of the conversation.
func (a *Agent) Compact(ctx context.Context, focus string) (Result, error) {
	return a.run(ctx, func(ctx context.Context, r *run) (err error) {
		if r.usage, err = a.config.Window.Compact(ctx, focus); err != nil || !r.hasQueued() {
			return err
		}
		return r.loop(ctx, nil)
	})
}

func (a *Agent) run(ctx context.Context, work func(context.Context, *run) error) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &run{Agent: a, cancel: cancel, ended: make(chan struct{})}
	a.mu.Lock()
	if a.current != nil {
		a.mu.Unlock()
		return Result{}, tools.Fail(tools.Conflict, "The agent is already running.", "Wait for the run to end, or use steer, followUp or abort.")
	}
	a.current = r
	a.mu.Unlock()
	defer close(r.ended)

	a.config.Emit(StartEvent{})
	result := r.result(ctx, work(ctx, r))

	a.mu.Lock()
	defer a.mu.Unlock()
	if result.Stop == Aborted {
		// Left in the queues, they would act on some later, unrelated prompt.
		result.Unsent = append(a.steering, a.followUps...) //nolint:gocritic // both queues are dropped
		a.steering, a.followUps = nil, nil
	}
	a.current = nil
	a.config.Emit(EndEvent{result})
	return result, nil
}

// Resume goes on from where the transcript ends.
func (a *Agent) Resume(ctx context.Context) (Result, error) { return a.Prompt(ctx, nil) }

// Steer queues a message for the next turn. It reports whether a run is under
// way; if not, the message waits for the next one.
func (a *Agent) Steer(text string) bool { return a.enqueue(&a.steering, text) }

// FollowUp queues a message for when the model would otherwise be done.
func (a *Agent) FollowUp(text string) bool { return a.enqueue(&a.followUps, text) }

func (a *Agent) enqueue(queue *[]string, text string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	*queue = append(*queue, text)
	return a.current != nil && !a.current.drained
}

// Abort stops the run, if there is one, and waits for it to end.
func (a *Agent) Abort() {
	a.mu.Lock()
	r := a.current
	a.mu.Unlock()
	if r != nil {
		r.cancel()
		<-r.ended
	}
}

// Running reports whether a run is under way.
func (a *Agent) Running() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.current != nil
}
