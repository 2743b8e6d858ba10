// Package agent runs the loop: ask the model, run its calls, and ask again until
// it is done. Prompts, policy and storage sit outside it.
package agent

import (
	"cmp"
	"context"
	"sync"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/picture"
)

// Window stands between the conversation and the model.
type Window interface {
	// Reply streams the model's answer to the conversation, as llm.Model does.
	// spent is all that it took, which may be more than one request.
	Reply(ctx context.Context, listener llm.Listener) (reply llm.Message, spent llm.Usage, err error)
	Compact(ctx context.Context, focus string) (spent llm.Usage, err error)
	// Context is what to add to the message before the next request.
	Context(ctx context.Context, message llm.Message) []llm.Block
	// ResultRoom is the most bytes for each result of a reply with that many calls.
	ResultRoom(calls int) int
}

// Gate runs tools.
type Gate interface {
	Call(ctx context.Context, invocation tools.Invocation) tools.Envelope
	Effect(invocation tools.Invocation) policy.Effect
	// Keep stores the whole of a result that is cut, and returns its path or "".
	Keep(ctx context.Context, extension string, whole []byte) string
}

// Config is what an agent is made of.
type Config struct {
	Conversation *conversation.Conversation
	Window       Window
	Gate         Gate
	Limits       Limits
	// Emit is called from several goroutines, and must not call the agent.
	Emit func(Event)

	// Caller marks the model's calls. The default is tools.ByModel.
	Caller tools.Caller
	// Parent, while it runs, pays for this agent's turns and tokens from its own limits.
	Parent *Agent
	// Pictures scales those of the user and of tools.
	Pictures picture.Decoder
	// Prepare, if set, is called as each run begins. An abort ends its ctx.
	Prepare func(ctx context.Context) error
	// Settle, if set, is called when the model is done, and waits for work in the
	// background, which may queue a report, or for sent. It returns false if there
	// is no such work. It is called again as any run ends, with a context that has
	// ended, and then stops that work.
	Settle func(ctx context.Context, sent <-chan struct{}) (waited bool)
}

// Agent runs one conversation, one run at a time.
type Agent struct {
	config Config

	mu      sync.Mutex
	current *run
	// queue is held over each write to the stored queue and each look at it, so
	// that the sender learns truly whether this run will see the message.
	queue sync.Mutex
	// sent wakes a run that waits for work in the background.
	sent chan struct{}
}

// New returns an idle agent.
func New(config Config) *Agent {
	config.Limits.Turns = cmp.Or(config.Limits.Turns, DefaultTurns)
	config.Caller = cmp.Or(config.Caller, tools.ByModel)
	if config.Settle == nil {
		config.Settle = func(context.Context, <-chan struct{}) bool { return false }
	}
	return &Agent{config: config, sent: make(chan struct{}, 1)}
}

// Compose builds the user's message once the run has begun, so that an abort
// reaches it too.
type Compose func(ctx context.Context) ([]llm.Block, error)

// Prompt adds a message from the user and runs until the model is done. It
// fails only if the run cannot begin; how it ended is in the result.
func (a *Agent) Prompt(ctx context.Context, compose Compose) (Result, error) {
	return a.run(ctx, func(ctx context.Context, r *run) error { return r.loop(ctx, compose) })
}

// Resume goes on from where the conversation ends.
func (a *Agent) Resume(ctx context.Context) (Result, error) {
	return a.run(ctx, func(ctx context.Context, r *run) error {
		if !conversation.CutOff(a.config.Conversation.Messages()) {
			return r.loop(ctx, nil)
		}
		return r.loop(ctx, func(context.Context) ([]llm.Block, error) {
			return []llm.Block{{Type: llm.Context, Text: "Your reply was cut off. Go on from where it ended."}}, nil
		})
	})
}

// Compact is a run that only summarises the old part of the conversation.
func (a *Agent) Compact(ctx context.Context, focus string) (Result, error) {
	return a.run(ctx, func(ctx context.Context, r *run) error {
		spent, err := a.config.Window.Compact(ctx, focus)
		if r.spend(spent); err != nil {
			return err
		}
		// The user may have steered meanwhile.
		if due, err := r.due(ctx, false); err != nil || len(due) == 0 {
			return err
		}
		return r.loop(ctx, nil)
	})
}

func (a *Agent) run(ctx context.Context, work func(context.Context, *run) error) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &run{Agent: a, cancel: cancel, ended: make(chan struct{})}
	r.allowance = &r.own
	if parent := a.config.Parent.running(); parent != nil {
		r.allowance = parent.allowance
	}
	a.mu.Lock()
	busy := a.current != nil
	a.current = cmp.Or(a.current, r)
	a.mu.Unlock()
	if busy {
		return Result{}, tools.Fail(tools.Conflict, "The agent is already running.", "Wait for the run to end, or use steer, followUp or abort.")
	}
	defer close(r.ended)

	// An abort this early still records the user's message.
	end, err := a.config.Conversation.Begin(context.WithoutCancel(ctx))
	if err != nil {
		a.release(nil)
		return Result{}, err
	}
	r.beginAt(len(a.config.Conversation.Messages()))
	a.config.Emit(StartEvent{})
	if a.config.Prepare != nil {
		err = a.config.Prepare(ctx)
	}
	if err == nil {
		err = work(ctx, r)
	}
	aborted := err != nil && ctx.Err() != nil
	cancel()
	a.config.Settle(ctx, nil)
	result := r.result(aborted, err)

	a.queue.Lock()
	defer a.queue.Unlock()
	if aborted {
		// Left in the queue, they would act on some later, unrelated prompt. If this fails they stay there.
		result.Unsent, _ = a.config.Conversation.Withdraw(context.WithoutCancel(ctx))
	}
	end()
	a.release(EndEvent{result})
	return result, nil
}

// release emits the last event under the lock, so that it precedes the next run's first.
func (a *Agent) release(last Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.current = nil; last != nil {
		a.config.Emit(last)
	}
}

// Send queues a message. It reports whether a run of this agent will take it;
// if not, it waits for the next run.
func (a *Agent) Send(ctx context.Context, text string, delivery conversation.Delivery) (bool, error) {
	message := a.config.Conversation.NewQueued(text, delivery)
	a.queue.Lock()
	defer a.queue.Unlock()
	err := a.config.Conversation.Enqueue(ctx, message)
	select {
	case a.sent <- struct{}{}:
	default:
	}
	r := a.running()
	return err == nil && r != nil && !r.drained, err
}

// Abort stops the run, if there is one, and waits for it to end.
func (a *Agent) Abort() {
	if r := a.running(); r != nil {
		r.cancel()
		<-r.ended
	}
}

// Running reports whether a run is under way.
func (a *Agent) Running() bool { return a.running() != nil }

// Run gives a value that stands for the run under way and no other, or nil.
func (a *Agent) Run() any {
	if r := a.running(); r != nil {
		return r.ended
	}
	return nil
}

func (a *Agent) running() *run {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.current
}
