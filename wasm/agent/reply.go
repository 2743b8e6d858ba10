package agent

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"tabkeel/tools"
	"tabkeel/wasm/llm"
)

// frame is the shortest time between two updates; a screen shows no more.
const frame = 16 * time.Millisecond

// reply streams one message from the model and records it, even a broken one.
func (r *run) reply(ctx context.Context) (llm.Message, error) {
	id, started := tools.NewID(), time.Now().UnixMilli()
	r.config.Emit(MessageStartEvent{Message: llm.Message{ID: id, Role: llm.Assistant, Content: []llm.Block{}, Time: started}})
	updates := &updates{id: id, emit: r.config.Emit}
	streaming, cut := context.WithCancelCause(ctx)
	defer cut(nil)
	var estimate llm.Usage
	message, spent, err := r.config.Window.Reply(streaming, llm.Listener{
		Output: func(piece llm.Usage) {
			estimate.Add(piece)
			if reached := r.allowance.stream(piece, r.config.Limits); reached != nil {
				cut(reached)
			}
		},
		Delta: updates.add,
		Retry: func(retry llm.Retry) {
			updates.flush()
			r.config.Emit(RetryEvent{retry})
		},
	})
	updates.flush()

	message.ID, message.Role, message.Time = id, llm.Assistant, started
	if message.Content == nil {
		message.Content = []llm.Block{}
	}
	if err != nil {
		message.Stop = llm.StopError
		if streaming.Err() != nil {
			message.Stop, err = llm.StopAborted, context.Cause(streaming)
		}
	}
	r.allowance.endStream(estimate)
	r.spend(spent)
	r.last = message
	return message, cmp.Or(r.record(ctx, message), err)
}

// updates gathers deltas into one event a frame.
type updates struct {
	id   string
	emit func(Event)

	mu      sync.Mutex
	pending []llm.Delta
	// text is the last pending delta's, which grows while its block does.
	text  strings.Builder
	timer *time.Timer
}

func (u *updates) add(delta llm.Delta) {
	u.mu.Lock()
	defer u.mu.Unlock()
	// A delta without text opens a block or names a call, and stays apart.
	if last := len(u.pending) - 1; last < 0 || u.pending[last].Index != delta.Index || u.pending[last].Text == "" || delta.Text == "" {
		u.pending = append(u.pending, delta)
		u.text.Reset()
	}
	u.text.WriteString(delta.Text)
	if u.pending[len(u.pending)-1].Text = u.text.String(); u.timer == nil {
		u.timer = time.AfterFunc(frame, u.flush)
	}
}

func (u *updates) flush() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.timer != nil {
		u.timer.Stop()
		u.emit(MessageUpdateEvent{ID: u.id, Deltas: u.pending})
		u.pending, u.timer = nil, nil
	}
}
