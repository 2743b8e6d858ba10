package mcp

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"
)

// maxQuestions is how many requests of the server may be open at once. More are ignored.
const maxQuestions = 32

// handle takes a notification or a request from the server.
func (c *Client) handle(ctx context.Context, l *link, message gjson.Result) {
	params := message.Get("params")
	switch message.Get("method").Str {
	case "notifications/tools/list_changed":
		c.refresh()
	case "notifications/progress":
		c.progress(params)
	case "notifications/cancelled":
		c.mu.Lock()
		defer c.mu.Unlock()
		if withdraw := c.questions[l.session+params.Get("requestId").Raw]; withdraw != nil {
			withdraw()
		}
	default:
		if message.Get("id").Exists() && !l.modern() {
			c.serve(ctx, l, message)
		}
	}
}

func (c *Client) progress(params gjson.Result) {
	var fields []string
	for _, name := range []string{"progress", "total"} {
		if value := params.Get(name); value.Type == gjson.Number {
			fields = append(fields, quote(name)+":"+value.Raw)
		}
	}
	if text := c.excerpt(params.Get("message").Str); text != "" {
		fields = append(fields, `"message":`+quote(text))
	}
	var about *runningCall
	c.mu.Lock()
	for _, running := range c.running {
		if running.token == params.Get("progressToken").String() {
			about = running
		}
	}
	c.mu.Unlock()
	if about != nil {
		about.Progress(json.RawMessage(object(fields)))
	}
}

// serve answers a request beside the stream, on which the server may yet withdraw it.
func (c *Client) serve(ctx context.Context, l *link, message gjson.Result) {
	id := message.Get("id").Raw
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.questions) >= maxQuestions || c.questions[l.session+id] != nil {
		return
	}
	about, _ := ctx.Value(callKey{}).(*runningCall)
	if about == nil && len(c.running) > 0 {
		// Many servers ask on the session's stream, which does not say for which call.
		about = c.running[len(c.running)-1]
	}
	ctx, withdraw := context.WithCancel(ctx)
	c.questions[l.session+id] = withdraw
	go func() {
		reply := `"error":{"code":-32601,"message":"This client does not offer that."}`
		switch message.Get("method").Str {
		case "ping":
			reply = `"result":{}`
		case "elicitation/create":
			reply = `"result":` + c.elicit(ctx, about, message.Get("params"))
		}
		withdraw()
		c.mu.Lock()
		delete(c.questions, l.session+id)
		c.mu.Unlock()
		ctx, cancel := afterward(ctx, patience)
		defer cancel()
		// If this is lost, the call that waits for it times out.
		_ = c.tell(ctx, l, `"id":`+id+`,`+reply)
	}()
}
