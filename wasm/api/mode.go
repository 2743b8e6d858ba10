package api

import (
	"context"
	"fmt"

	"tabkeel/tools/policy"
)

// ModeEvent says that the mode changed.
type ModeEvent struct {
	Mode policy.Mode `json:"mode" jsonschema:"enum=plan,enum=act"`
}

// EventName implements agent.Event.
func (ModeEvent) EventName() string { return "mode" }

// ModeParams names a mode.
type ModeParams struct {
	Mode policy.Mode `json:"mode" jsonschema:"enum=plan,enum=act"`
}

func (r *runtime) setMode(ctx context.Context, params ModeParams) (Nothing, error) {
	if err := checkMode(params.Mode); err != nil {
		return Nothing{}, err
	}
	r.mu.Lock()
	if r.mode != params.Mode {
		r.mode = params.Mode
		r.emit(ModeEvent(params))
	}
	r.mu.Unlock()
	r.exposeTools(ctx)
	if len(r.conversation.Messages()) == 0 && !r.agent.Running() {
		return Nothing{}, nil
	}
	return Nothing{}, r.storeMode(ctx)
}

const modeNote = "mode"

// storeMode keeps a reload from resuming in Act what was begun in Plan.
func (r *runtime) storeMode(ctx context.Context) error {
	var stored policy.Mode
	if r.conversation.Note(modeNote, &stored) && stored == r.currentMode() {
		return nil
	}
	return r.conversation.SwapNote(ctx, modeNote, func([]byte) (any, error) { return r.currentMode(), nil })
}

func (r *runtime) restoreMode() {
	var stored policy.Mode
	if r.conversation.Note(modeNote, &stored) && checkMode(stored) == nil {
		r.mode = stored
	}
}

func (r *runtime) currentMode() policy.Mode {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.mode
}

func checkMode(mode policy.Mode) error {
	if mode != policy.PlanMode && mode != policy.ActMode {
		return invalid(fmt.Sprintf("mode is %q.", mode), `Use "plan" or "act".`)
	}
	return nil
}
