// Package conversation is the record of what was said.
package conversation

import (
	"context"
	"slices"
	"sync"

	"tabkeel/wasm/llm"
)

// Conversation is a list of messages that only grows.
type Conversation struct {
	mu       sync.Mutex
	messages []llm.Message
}

// Messages returns the messages so far. The caller must not change them.
func (c *Conversation) Messages() []llm.Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.messages)
}

// Append records a message.
func (c *Conversation) Append(_ context.Context, message llm.Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.messages = append(c.messages, message)
	return nil
}
