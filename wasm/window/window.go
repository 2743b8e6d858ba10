// Package window decides what a model sees of a conversation.
package window

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/wasm/llm"
)

// Config is what a window draws on. The functions are asked before each request.
type Config struct {
	Messages     func() []llm.Message
	Model        func() (llm.Model, error)
	Mode         func() policy.Mode
	Registry     *tools.Registry
	Instructions string
}

// Window builds each request.
type Window struct{ config Config }

// New returns a window.
func New(config Config) *Window { return &Window{config} }

// Reply streams the model's answer to the conversation.
func (w *Window) Reply(ctx context.Context, listener llm.Listener) (llm.Message, error) {
	model, err := w.config.Model()
	if err != nil {
		return llm.Message{}, err
	}
	mode := w.config.Mode()
	offered := w.config.Registry.List(mode)
	request := llm.Request{System: systemPrompt(mode, offered, w.config.Instructions), Messages: w.config.Messages()}
	for _, tool := range offered {
		request.Tools = append(request.Tools, llm.ToolDefinition{Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema})
	}
	return model.Stream(ctx, request, listener)
}
