// Package conversation is the record of what was said.
package conversation

import (
	"context"
	"slices"
	"sync"

	"tabkeel/wasm/llm"
)

// Baseline says what a model sees in place of the whole record. Its positions
// are indexes of messages. The zero value shows everything.
type Baseline struct {
	// Summary stands for the messages before Start.
	Summary string `json:"summary,omitempty"`
	Start   int    `json:"start"`
	// Dropped is where tool results begin to be shown.
	Dropped int `json:"dropped"`
	// At is how many messages there were when it was made. Their signatures and
	// their token counts are of requests that began differently.
	At int `json:"at"`
	// Usage is what all summaries so far have taken.
	Usage llm.Usage `json:"usage"`
}

// Conversation is a list of messages that only grows.
type Conversation struct {
	id string

	mu       sync.Mutex
	messages []llm.Message
	baseline Baseline
}

// New returns an empty conversation.
func New(id string) *Conversation { return &Conversation{id: id} }

// ID names the conversation.
func (c *Conversation) ID() string { return c.id }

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

// Baseline returns the latest baseline.
func (c *Conversation) Baseline() Baseline {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.baseline
}

// SetBaseline records a compaction. The messages stay as they are.
func (c *Conversation) SetBaseline(_ context.Context, baseline Baseline) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.baseline = baseline
	return nil
}

// Usage is the sum over every request of the conversation.
func (c *Conversation) Usage() llm.Usage {
	total := c.Baseline().Usage
	for _, message := range c.Messages() {
		if message.Usage != nil {
			total.Add(*message.Usage)
		}
	}
	return total
}
