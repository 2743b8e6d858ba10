package subagent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sort"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs/records"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
)

const notePrefix = "subagent/"

// IDs names the sub-agents that a conversation has had.
func IDs(ctx context.Context, parent *conversation.Conversation) ([]string, error) {
	return parent.NotesUnder(ctx, notePrefix)
}

// State is where a sub-agent is in its life.
type State string

// The states. All but the first two can be resumed.
const (
	Queued      State = "queued"
	Running     State = "running"
	Done        State = "done"
	Failed      State = "failed"
	Stopped     State = "stopped"
	Interrupted State = "interrupted"
)

func (s State) active() bool { return s == Queued || s == Running }

// Subagent describes one child.
type Subagent struct {
	ID   string `json:"id"`
	Task string `json:"task"`
	// Mode is the widest that it may have. It is in Plan whenever its parent is.
	Mode  policy.Mode `json:"mode" jsonschema:"enum=plan,enum=act"`
	State State       `json:"state" jsonschema:"enum=queued,enum=running,enum=done,enum=failed,enum=stopped,enum=interrupted"`
	// CutOff says that it probably ended before its work did.
	CutOff bool      `json:"cutOff,omitempty"`
	Calls  int       `json:"calls"`
	Turns  int       `json:"turns"`
	Usage  llm.Usage `json:"usage"`
	// Activity is its latest call while it runs, such as "read src/a.ts", or "".
	Activity string `json:"activity"`
	// Text is its last reply, once it has ended.
	Text string `json:"text,omitempty"`
	// Error says why it failed.
	Error *agent.Failure `json:"error,omitempty"`
	// CallID is the id of the call that started it.
	CallID string `json:"callId"`
}

// SubagentEvent says that a sub-agent has changed.
type SubagentEvent struct{ Subagent }

// EventName implements agent.Event.
func (SubagentEvent) EventName() string { return "subagent" }

// record is a Subagent as it is stored, in a note of the parent's conversation.
type record struct {
	Subagent
	// Number orders the list.
	Number int `json:"number"`
	// After is the parent's last message at the start. A fork from before it has no such child.
	After string `json:"after,omitempty"`
	// Background says that no call waits for the result.
	Background bool `json:"background,omitempty"`
}

// valid keeps out what only an imported file could hold.
func (r *record) valid(id string) bool {
	return r.ID == id && id != "" && r.Task != "" && (r.Mode == policy.PlanMode || r.Mode == policy.ActMode) &&
		slices.Contains([]State{Queued, Running, Done, Failed, Stopped, Interrupted}, r.State)
}

// count takes the figures from the child's conversation, which no crash leaves behind.
func (r *record) count(own *conversation.Conversation) {
	r.Calls, r.Turns, r.Usage = 0, 0, own.Usage()
	for _, message := range own.Messages() {
		if message.Role == llm.Assistant {
			r.Calls, r.Turns = r.Calls+len(message.Calls()), r.Turns+1
		}
	}
}

// swap stores next, and in the same commit any messages for the parent, if the
// stored state is still from. A new child comes from "".
func (t *Team) swap(ctx context.Context, from State, next record, messages ...conversation.Queued) error {
	return t.config.Conversation.SwapNote(context.WithoutCancel(ctx), notePrefix+next.ID, func(encoded []byte) (any, error) {
		var stored record
		_ = json.Unmarshal(encoded, &stored) // What is missing or unreadable has no state.
		if stored.State != from {
			return nil, tools.Fail(tools.Conflict, "Sub-agent "+next.ID+" was changed or deleted in another tab.", "Ask for its status.")
		}
		return next, nil
	}, messages...)
}

// Rewind removes from a fork the sub-agents that began after its last message.
func Rewind(fork *conversation.Export, later []llm.Message) {
	cut := map[string]bool{}
	for _, message := range later {
		cut[message.ID] = true
	}
	for name, note := range fork.Notes {
		var r record
		if id, ok := strings.CutPrefix(name, notePrefix); ok && json.Unmarshal(note, &r) == nil && cut[r.After] {
			delete(fork.Notes, name)
			delete(fork.Children, id)
		}
	}
}

// List returns the sub-agents, oldest first. One that is stored as under way,
// but that no tab is running, becomes interrupted.
func (t *Team) List(ctx context.Context) ([]Subagent, error) {
	t.control.Lock()
	defer t.control.Unlock()
	all, err := t.records(ctx)
	list := make([]Subagent, len(all))
	for i := range all {
		list[i] = all[i].Subagent
	}
	return list, err
}

// records is List for one who holds control.
func (t *Team) records(ctx context.Context) ([]record, error) {
	parent := t.config.Conversation
	ids, err := parent.NotesUnder(ctx, notePrefix)
	if len(ids) == 0 {
		return nil, err
	}
	said := map[string]bool{"": true}
	for _, message := range parent.Messages() {
		said[message.ID] = true
	}
	var all []record
	for _, id := range ids {
		var r record
		if c := t.live[id]; c != nil {
			r = c.snapshot()
		} else if !parent.Note(notePrefix+id, &r) || !r.valid(id) || !said[r.After] {
			continue
		} else if r.State.active() {
			if err := t.recover(ctx, &r); err != nil {
				return nil, err
			}
		}
		all = append(all, r)
	}
	sort.Slice(all, func(i, j int) bool { return all[i].Number < all[j].Number })
	return all, nil
}

// recover marks r interrupted, unless a tab holds its claim.
func (t *Team) recover(ctx context.Context, r *record) error {
	parent := t.config.Conversation
	release, err := parent.TryClaim(ctx, notePrefix+r.ID)
	if errors.Is(err, records.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	defer release()
	// Its tab may have ended it just before letting go.
	if _, err := parent.NotesUnder(ctx, notePrefix+r.ID); err != nil {
		return err
	}
	id := r.ID
	if *r = (record{}); !parent.Note(notePrefix+id, r) || !r.State.active() {
		return nil
	}
	own, err := parent.Child(ctx, id)
	if err != nil {
		return err
	}
	from, delivery := r.State, conversation.Aside
	if r.Background {
		delivery = conversation.Report
	}
	r.State, r.Activity = Interrupted, ""
	r.count(own)
	// With storage full it is still shown as interrupted, and the next look tries again.
	if t.swap(ctx, from, *r, t.report(ctx, r.Subagent, delivery)) == nil {
		t.config.Emit(SubagentEvent{r.Subagent})
	}
	return nil
}
