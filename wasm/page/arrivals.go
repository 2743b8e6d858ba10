package page

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/conversation"
)

const unanswered = `{"note":"The page navigated during this call, before the tool answered. Do not repeat it: look on the new page for its outcome."}`

// Arrivals takes up the runs that began on another page.
type Arrivals struct {
	Origin       string
	Conversation *conversation.Conversation
	Agent        *agent.Agent
	Emit         func(agent.Event)
	// KeepPlan puts the agent in Plan if the conversation was left in it.
	KeepPlan func(context.Context) error
	Settling Settling

	mu sync.Mutex
	// waiting is the run that has arrived and has yet to go on, or nil.
	waiting *waitingRun
}

type waitingRun struct {
	from    int
	forgone chan struct{}
}

// Arrive answers the calls that the last page left open, and reports whether
// there is a run to go on with.
func (a *Arrivals) Arrive(ctx context.Context, arrival Arrival) (bool, error) {
	left := arrival.valid()
	if left.Conversation != a.Conversation.ID() {
		return false, nil
	}
	end, err := a.Conversation.BeginAnswering(ctx, func(call string) (tools.Envelope, bool) {
		result := tools.Envelope{OK: true, Data: []byte(unanswered)}
		answer, answered := left.Answers[call]
		if thrown := gjson.Get(answer, "error"); thrown.Exists() {
			result = tools.Failure(tools.Fail(tools.Failed, thrown.Str, "Check what it did before you call it again."))
		} else if answered {
			data, err := outside.DataOf([]byte(gjson.Get(answer, "result").Raw))
			if result.Data, _ = tools.Encode(data); err != nil {
				result = tools.Failure(err)
			}
		}
		result.Origin = a.Origin
		return navigated(result, arrival.URL), answered || slices.Contains(left.Calls, call)
	})
	if err != nil {
		return false, err
	}
	defer end()
	defer a.Emit(conversation.ConversationEvent{ID: left.Conversation})
	if !conversation.AwaitsReply(a.Conversation.Messages()) {
		return false, nil
	}
	// Nobody is asked before the run goes on, so this page's options cannot take it out of Plan.
	if err := a.KeepPlan(ctx); err != nil {
		return false, err
	}
	text := "The page navigated, and is now at " + arrival.URL + ". Its tools may differ, and refs from the last page are void. Go on with the task, without repeating what is done."
	// The id is the same for an agent that replaces this one before the run goes on.
	id := "0-page-" + strconv.Itoa(len(a.Conversation.Messages()))
	a.mu.Lock()
	a.waiting = &waitingRun{left.From, make(chan struct{})}
	a.mu.Unlock()
	return true, a.Conversation.Enqueue(ctx, conversation.Queued{ID: id, Text: text, Delivery: conversation.Aside})
}

// GoOn resumes the run that has arrived once the page has settled, with what is left of its limits.
func (a *Arrivals) GoOn(ctx context.Context) error {
	a.mu.Lock()
	run := a.waiting
	a.mu.Unlock()
	if run == nil || !a.Settling.Await(ctx, run.forgone) {
		return ctx.Err()
	}
	_, err := a.Agent.GoOn(ctx, run.from)
	return err
}

// Forgo ends that wait. An abort, or any run that begins, takes the place of the run that has arrived.
func (a *Arrivals) Forgo() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.waiting != nil {
		close(a.waiting.forgone)
		a.waiting = nil
	}
}
