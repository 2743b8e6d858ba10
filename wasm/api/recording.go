package api

import (
	"context"
	"fmt"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/recording"
)

// startTape reads the options record and replay.
func (r *runtime) startTape(options Options) error {
	replay := options.Replay
	switch {
	case replay == nil:
		if options.Record {
			r.tape = recording.NewTape(nil)
		}
		return nil
	case options.Record:
		return invalid("record and replay are both set.", "Choose one.")
	case replay.Version != recording.Version || replay.ContextWindow <= 0:
		return invalid(fmt.Sprintf("replay is not a recording of version %d.", recording.Version), "Give what agent.recording() returned.")
	}
	r.tape, r.replaying = recording.NewTape(replay.Exchanges), true
	r.registry.SetLean(replay.Lean)
	config := llm.Config{ID: replay.Model, ContextWindow: replay.ContextWindow, MaxTokens: replay.MaxTokens, Prices: replay.Prices}
	r.model = &chosenModel{r.tape, ModelState{API: "replay", ID: replay.Model}, config}
	return nil
}

func (r *runtime) recording(context.Context, Nothing) (recording.Recording, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tape == nil || r.model == nil {
		return recording.Recording{}, invalid("This agent records nothing.", "Create it with a model and record: true.")
	}
	config := r.model.config
	return recording.Recording{
		Version: recording.Version, Model: config.ID, ContextWindow: config.ContextWindow, MaxTokens: config.MaxTokens,
		Prices: config.Prices, Lean: r.registry.Lean(), Exchanges: r.tape.Exchanges(),
	}, nil
}
