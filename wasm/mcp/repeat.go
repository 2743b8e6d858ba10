package mcp

import (
	"maps"
	"time"
)

// repeatWithin is how long after a lost answer the same act is a second try, and not a new wish.
const repeatWithin = 10 * time.Minute

// unansweredAct is an act whose answer was lost.
type unansweredAct struct {
	key string
	at  time.Time
}

func (c *Client) noteUnanswered(call, key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unanswered == nil {
		c.unanswered = map[string]unansweredAct{}
	}
	c.unanswered[call] = unansweredAct{key, time.Now()}
}

// keyFor gives an act its idempotency key. A caller that heard "unknown" tends to try again,
// and only the first key lets the server see that it is the same act.
func (c *Client) keyFor(call, own string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.unanswered, func(_ string, act unansweredAct) bool { return time.Since(act.at) >= repeatWithin })
	if first, found := c.unanswered[call]; found {
		delete(c.unanswered, call)
		return first.key
	}
	return own
}
