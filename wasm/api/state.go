package api

import (
	"context"

	"tabkeel/tools/policy"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/window"
)

// State is an agent at a glance.
type State struct {
	Mode    policy.Mode `json:"mode" jsonschema:"enum=plan,enum=act"`
	Running bool        `json:"running"`
	// RunningElsewhere says that another tab or agent is running this conversation.
	RunningElsewhere bool `json:"runningElsewhere"`
	// Resumable says that the last run ended before the model was done.
	Resumable bool `json:"resumable"`
	// Queued holds the user's messages that the model has yet to get.
	Queued       []string          `json:"queued"`
	Workspace    Workspace         `json:"workspace"`
	Conversation conversation.Info `json:"conversation"`
	Model        *ModelState       `json:"model,omitempty"`
	// Usage is the conversation's total, with its sub-agents'.
	Usage   llm.Usage   `json:"usage"`
	Context window.Fill `json:"context"`
	// Notices are things that the user should be told.
	Notices []Notice `json:"notices"`
}

// Notice is something about the workspace or its storage that is not an error of any call.
type Notice struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// NoticeEvent brings a notice that arose while the agent was open. state() has it too.
type NoticeEvent struct{ Notice }

// EventName implements agent.Event.
func (NoticeEvent) EventName() string { return "notice" }

func (r *runtime) state(ctx context.Context, _ Nothing) (State, error) {
	elsewhere, err := r.conversation.Sync(ctx)
	if err != nil {
		return State{}, err
	}
	info, err := r.conversation.Info(ctx)
	if err != nil {
		return State{}, err
	}
	children, err := r.team.List(ctx)
	if err != nil {
		return State{}, err
	}
	queue, err := r.conversation.Queue(ctx)
	if err != nil {
		return State{}, err
	}
	state := State{
		Running: r.agent.Running(), Queued: []string{}, Workspace: r.workspace, Conversation: info,
		Usage: r.conversation.Usage(), Context: r.window.Fill(), Notices: list(r.notices(ctx)),
	}
	for _, child := range children {
		state.Usage.Add(child.Usage)
	}
	due := false
	for _, queued := range queue {
		due = due || queued.Delivery != conversation.Aside
		if queued.FromUser() {
			state.Queued = append(state.Queued, queued.Text)
		}
	}
	messages := r.conversation.Messages()
	elsewhere = elsewhere || !state.Running && r.waitsElsewhere(ctx, children)
	state.RunningElsewhere = elsewhere && !state.Running
	state.Resumable = !state.Running && !elsewhere && (due || conversation.AwaitsReply(messages) || conversation.CutOff(messages))
	r.mu.Lock()
	defer r.mu.Unlock()
	state.Mode = r.mode
	if r.model != nil {
		state.Model = &r.model.state
	}
	return state, nil
}

func (r *runtime) notices(ctx context.Context) (notices []Notice) {
	for _, notice := range r.files.Notices(ctx) {
		notices = append(notices, Notice(notice))
	}
	if loss := r.audit.Loss(); loss.Calls > 0 {
		notices = append(notices, auditNotice(loss))
	}
	return append(notices, r.storageNotices(ctx)...)
}
