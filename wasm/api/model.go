package api

import (
	"context"
	"strings"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/connect"
	"tabkeel/wasm/recording"
	"tabkeel/wasm/window"
)

// ModelOptions is the model option. The key stays in the page until a request needs it.
type ModelOptions struct {
	llm.Config
	// APIKey is the page's number for the key, so that a request under way
	// never gets the key of a model that was set after it.
	APIKey int `json:"apiKey,omitempty"`
	// Profile is how much prompt and how many tools the model is shown. Without it, contextWindow decides.
	Profile string `json:"profile,omitempty" jsonschema:"enum=lean,enum=full"`
}

// KeyRequest asks the page for a key.
type KeyRequest struct {
	ID int `json:"id"`
}

// ModelState names the model in use. It leaves out the key, the headers
// and the address's query, which may hold a key.
type ModelState struct {
	API      string `json:"api"`
	BaseURL  string `json:"baseURL"`
	ID       string `json:"id"`
	Provider string `json:"provider,omitempty"`
}

type chosenModel struct {
	llm.Model
	state ModelState
	// config has the preset and the defaults filled in.
	config llm.Config
}

func (r *runtime) modelConfig(options ModelOptions) llm.Config {
	config := options.Config
	config.Origin = r.platform.Origin
	if options.APIKey != 0 {
		config.APIKey = func(ctx context.Context) (string, error) {
			return hostKey.ask(ctx, r.platform.Host, KeyRequest{options.APIKey})
		}
	}
	return config
}

func (r *runtime) setModel(_ context.Context, options ModelOptions) (Nothing, error) {
	if r.replaying {
		return Nothing{}, nil
	}
	if options.Profile != "" && options.Profile != "lean" && options.Profile != "full" {
		return Nothing{}, invalid("model.profile is not known.", `Use "lean" or "full", or leave it out.`)
	}
	config, err := connect.Resolve(r.modelConfig(options))
	if err != nil {
		return Nothing{}, err
	}
	model, err := connect.New(config, r.sender(config))
	if err != nil {
		return Nothing{}, err
	}
	if r.tape != nil {
		model = recording.Recorder{Model: model, Tape: r.tape}
	}
	address, _, _ := strings.Cut(config.BaseURL, "?")
	r.mu.Lock()
	defer r.mu.Unlock()
	r.registry.SetLean(options.Profile == "lean" || options.Profile == "" && config.ContextWindow < window.LeanBelow)
	r.model = &chosenModel{model, ModelState{API: config.API, BaseURL: address, ID: config.ID, Provider: config.Provider}, config}
	return Nothing{}, nil
}
