package mcp

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/wasm/llm/sse"
)

// list fetches the server's tools, and says over which link.
func (c *Client) list(ctx context.Context) ([]outside.Offer, *link, error) {
	for renewed := false; ; renewed = true {
		l, err := c.connect(ctx)
		if err != nil {
			return nil, nil, c.explain(err)
		}
		offers, err := c.pages(ctx, l)
		if err == nil {
			return offers, l, nil
		}
		// A session may hold the user's state, so it outlives a bad connection.
		refused := refusalOf(err)
		if l.session == "" || refused.expired || refused.status == 400 {
			c.drop(l)
		}
		if renewed || !refused.expired {
			return nil, nil, c.explain(err)
		}
	}
}

func (c *Client) pages(ctx context.Context, l *link) ([]outside.Offer, error) {
	var offers []outside.Offer
	var params []string
	seen, size := map[string]bool{}, 0
	// The source says so when there are more tools than it takes.
	for len(offers) <= outside.MaxTools {
		limited, cancel := context.WithTimeout(ctx, patience)
		page, err := c.request(limited, l, request{method: "tools/list", params: params})
		cancel()
		if !l.hasTools && refusalOf(err).code == methodNotFound {
			break
		} else if err != nil {
			return nil, err
		} else if !page.Get("tools").IsArray() {
			return nil, errNotMCP
		} else if size += len(page.Raw); size > maxMessage {
			return nil, sse.ErrTooLarge
		}
		for _, tool := range page.Get("tools").Array() {
			// Such a tool refuses a plain call.
			if tool.Get("execution.taskSupport").Str != "required" {
				offers = append(offers, c.offer(tool))
			}
		}
		cursor := page.Get("nextCursor")
		if cursor.Type == gjson.Null {
			break
		}
		if seen[cursor.Raw] && cursor.Raw == `""` {
			// An empty cursor is valid, but some servers mean "no more" by it, and start over when it is sent.
			return offers[:len(offers)-min(len(offers), int(page.Get("tools.#").Int()))], nil
		}
		if seen[cursor.Raw] || len(seen) >= outside.MaxTools {
			return nil, c.fail(tools.Failed, "has a list of tools that never ends.", "Its last page must have no nextCursor.")
		}
		seen[cursor.Raw], params = true, []string{`"cursor":` + cursor.Raw}
	}
	return offers, nil
}

func (c *Client) offer(tool gjson.Result) outside.Offer {
	return outside.Offer{
		Origin: c.origin,
		Definition: outside.Definition{
			Name: tool.Get("name").Str, Description: tool.Get("description").Str,
			InputSchema: json.RawMessage(tool.Get("inputSchema").Raw), Annotations: json.RawMessage(tool.Get("annotations").Raw),
		},
		Execute: func(ctx context.Context, call *tools.Call) (json.RawMessage, error) { return c.call(ctx, tool, call) },
	}
}

// watch holds open the stream on which the server speaks unasked, for as long as the link lasts.
func (c *Client) watch(ctx context.Context, l *link) {
	// A session's stream also carries questions.
	if !l.announces && l.session == "" {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-l.dropped:
			cancel()
		case <-ctx.Done():
		}
	}()
	for retry := firstRetry; ; retry = min(2*retry, lastRetry) {
		began := time.Now()
		err := c.listen(ctx, l)
		// Whether the session is really over is for a listing to find: a server with no GET route says 404 too.
		c.refresh()
		if refused := refusalOf(err); refused.status == 404 || refused.status == 405 || refused.code == methodNotFound {
			return
		}
		if time.Since(began) > lastRetry {
			retry = firstRetry
		}
		if !sleep(ctx, retry) {
			return
		}
	}
}

// listen lists again once the stream is open, for what changed while it was not.
func (c *Client) listen(ctx context.Context, l *link) error {
	if l.modern() {
		_, err := c.request(ctx, l, request{method: "subscriptions/listen", params: []string{`"notifications":{"toolsListChanged":true}`}, opened: c.refresh})
		return err
	}
	response, err := c.send(ctx, l, "GET", nil, "")
	if err != nil {
		return err
	}
	c.refresh()
	_, err = c.read(ctx, l, response, "", new(string))
	return err
}
