package mcp

import "time"

// repeatWithin is how long after a lost answer the same act is a second try, and not a new wish.
const repeatWithin = 10 * time.Minute

// unansweredAct is the latest act, if its answer was lost.
type unansweredAct struct {
	call, key string
	at        time.Time
}

func (c *Client) noteUnanswered(call, key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unanswered = unansweredAct{call, key, time.Now()}
}

// keyFor gives an act its idempotency key. A caller that heard "unknown" tends to try again,
// and only the first key lets the server see that it is the same act.
func (c *Client) keyFor(call, own string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := c.unanswered
	c.unanswered = unansweredAct{}
	if last.call == call && time.Since(last.at) < repeatWithin {
		return last.key
	}
	return own
}
