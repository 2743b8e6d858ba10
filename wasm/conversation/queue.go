package conversation

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	"tabkeel/vfs/records"
)

// Delivery says when a queued message reaches the model.
type Delivery string

// The deliveries. The first two are the user's words, the others the runtime's.
const (
	// Steer comes with the next turn.
	Steer Delivery = "steer"
	// FollowUp comes when the model is done.
	FollowUp Delivery = "followUp"
	// Report comes with the next turn, and causes one.
	Report Delivery = "report"
	// Aside comes with the next turn that happens anyway.
	Aside Delivery = "aside"
)

// Queued is a message that waits. It is stored, so it survives a reload and
// reaches a run in another tab.
type Queued struct {
	ID       string   `json:"id"`
	Text     string   `json:"text"`
	Delivery Delivery `json:"delivery"`
}

// FromUser reports whether the text is the user's.
func (q Queued) FromUser() bool { return q.Delivery == Steer || q.Delivery == FollowUp }

func (c *Conversation) queueKey(id string) string { return c.prefix + "queue/" + id }

// NewQueued makes a message that sorts after all that were made before it.
func (c *Conversation) NewQueued(text string, delivery Delivery) Queued {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastQueued = max(c.lastQueued+1, time.Now().UnixMicro())
	return Queued{fmt.Sprintf("%014x%04x", c.lastQueued, rand.N(1<<16)), text, delivery}
}

// Enqueue stores a message to wait.
func (c *Conversation) Enqueue(ctx context.Context, message Queued) error {
	return c.commit(ctx, put(c.queueKey(message.ID), message))
}

// Queue returns the waiting messages, oldest first.
func (c *Conversation) Queue(ctx context.Context) ([]Queued, error) {
	stored, err := c.store.Records.Scan(ctx, c.queueKey(""))
	queue := make([]Queued, len(stored))
	for i, record := range stored {
		if json.Unmarshal(record.Value, &queue[i]) != nil {
			return nil, c.damaged()
		}
	}
	return queue, err
}

// Withdraw takes the user's waiting messages out of the queue, and returns them.
func (c *Conversation) Withdraw(ctx context.Context) ([]string, error) {
	queue, err := c.Queue(ctx)
	var texts []string
	var ops []records.Op
	for _, message := range queue {
		if message.FromUser() {
			texts, ops = append(texts, message.Text), append(ops, records.Delete(c.queueKey(message.ID)))
		}
	}
	if len(ops) > 0 {
		err = c.commit(ctx, ops...)
	}
	if err != nil {
		return nil, err
	}
	return texts, nil
}
