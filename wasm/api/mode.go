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

func (r *runtime) setMode(_ context.Context, params ModeParams) (Nothing, error) {
	if err := checkMode(params.Mode); err != nil {
		return Nothing{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.mode != params.Mode {
		r.mode = params.Mode
		r.emit(ModeEvent(params))
	}
	return Nothing{}, nil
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
