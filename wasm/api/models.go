package api

import (
	"context"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/connect"
	"tabkeel/wasm/llm/presets"
)

// Provider is a preset that model.provider can name.
type Provider struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	API      string `json:"api"`
	BaseURL  string `json:"baseURL"`
	NeedsKey bool   `json:"needsKey"`
	// Local marks a server that the user runs.
	Local bool `json:"local"`
}

// ModelQuery names the model to ask about. Without one it is the model in use.
type ModelQuery struct {
	Model *ModelOptions `json:"model,omitempty"`
}

func (*runtime) listProviders(context.Context, Nothing) ([]Provider, error) {
	var providers []Provider
	for _, preset := range presets.All() {
		providers = append(providers, Provider{preset.ID, preset.Name, preset.API, preset.BaseURL, !preset.Local, preset.Local})
	}
	return providers, nil
}

func (r *runtime) listModels(ctx context.Context, query ModelQuery) ([]llm.ModelInfo, error) {
	config, err := r.queried(query)
	if err != nil {
		return nil, err
	}
	models, err := connect.List(ctx, config, r.platform.Fetch)
	return list(models), err
}

func (r *runtime) checkModel(ctx context.Context, query ModelQuery) (llm.Check, error) {
	config, err := r.queried(query)
	if err != nil {
		return llm.Check{}, err
	}
	return connect.Check(ctx, config, r.sender(config)), nil
}

func (r *runtime) queried(query ModelQuery) (llm.Config, error) {
	if query.Model != nil {
		return r.modelConfig(*query.Model), nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.model == nil {
		return llm.Config{}, invalid("No model is set.", "Pass the model to ask about, or call setModel first.")
	}
	return r.model.config, nil
}
