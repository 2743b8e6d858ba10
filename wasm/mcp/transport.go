package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/wasm/fetch"
	"tabkeel/wasm/llm/sse"
)

const (
	maxMessage = 32 << 20
	// maxAnswer bounds the stream that answers one request. Only the one that listens may go on for ever.
	maxAnswer = 2 * maxMessage
	// maxResumes is how many tries in a row may fail to pick up a broken stream.
	maxResumes = 3
)

// request is a JSON-RPC request. Its params and meta are members of JSON objects.
type request struct {
	method       string
	params, meta []string
	// headers are sent in the modern protocol only.
	headers map[string]string
	// opened, if set, is called when the server has taken the request.
	opened func()
}

// request sends one request once, and waits for its result.
func (c *Client) request(ctx context.Context, l *link, r request) (result gjson.Result, err error) {
	id := c.nextID()
	headers, meta := map[string]string{}, r.meta
	if l.modern() {
		headers["mcp-method"] = r.method
		for name, value := range r.headers {
			headers[name] = headerValue(value)
		}
		meta = append([]string{`"io.modelcontextprotocol/protocolVersion":"` + modernVersion + `","io.modelcontextprotocol/clientCapabilities":` +
			capabilities + `,"io.modelcontextprotocol/clientInfo":` + clientInfo}, meta...)
	}
	params := r.params
	if len(meta) > 0 {
		params = append([]string{`"_meta":` + object(meta)}, params...)
	}
	defer func() {
		// In the modern protocol, closing the stream has said it.
		if err != nil && ctx.Err() != nil && !l.modern() && r.method == "tools/call" {
			go c.cancel(ctx, l, id)
		}
	}()
	response, err := c.send(ctx, l, "POST", headers, `{"jsonrpc":"2.0","id":`+id+`,"method":"`+r.method+`","params":`+object(params)+`}`)
	if err != nil {
		return result, err
	}
	if r.method == "initialize" {
		l.session = response.Header["mcp-session-id"]
	}
	if r.opened != nil {
		r.opened()
	}
	var lastEvent string
	reply, err := c.read(ctx, l, response, id, &lastEvent)
	for failures := 0; errors.Is(err, errCut) && lastEvent != "" && !l.modern() && failures < maxResumes && sleep(ctx, firstRetry); failures++ {
		if resumed, failure := c.send(ctx, l, "GET", map[string]string{"last-event-id": lastEvent}, ""); failure == nil && isStream(resumed) {
			// A server may close the stream as often as it likes, to be polled.
			failures = -1
			reply, err = c.read(ctx, l, resumed, id, &lastEvent)
		} else if failure == nil {
			_ = resumed.Body.Close()
		}
	}
	switch {
	case err != nil:
		return result, cmp.Or(ctx.Err(), err)
	case reply.Get("error").IsObject():
		return result, &refusal{code: reply.Get("error.code").Int(), text: reply.Get("error.message").Str}
	}
	return reply.Get("result"), nil
}

func (c *Client) nextID() string { return strconv.FormatInt(c.lastID.Add(1), 10) }

func (c *Client) cancel(ctx context.Context, l *link, id string) {
	ctx, stop := afterward(ctx, patience)
	defer stop()
	// The caller has already been told that the outcome is unknown.
	_ = c.tell(ctx, l, `"method":"notifications/cancelled","params":{"requestId":`+id+`}`)
}

// tell sends a message that has no reply.
func (c *Client) tell(ctx context.Context, l *link, members string) error {
	response, err := c.send(ctx, l, "POST", nil, `{"jsonrpc":"2.0",`+members+`}`)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// send makes one HTTP request. Any status but a success is a refusal.
func (c *Client) send(ctx context.Context, l *link, method string, extra map[string]string, body string) (*fetch.Response, error) {
	sent := fetch.Request{Method: method, Header: map[string]string{}}
	maps.Copy(sent.Header, c.headers)
	maps.Copy(sent.Header, extra)
	sent.Header["accept"] = "application/json, text/event-stream"
	if body != "" {
		sent.Header["content-type"], sent.Body = "application/json", []byte(body)
	}
	if l.version != "" {
		sent.Header["mcp-protocol-version"] = l.version
	}
	if l.session != "" {
		sent.Header["mcp-session-id"] = l.session
	}
	response, err := c.reach(ctx, sent)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), errNoAnswer)
	}
	if response.Status/100 == 2 {
		return response, nil
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // The status says enough without it.
	said := gjson.GetBytes(text, "error")
	refused := &refusal{status: cmp.Or(response.Status, redirected), code: said.Get("code").Int(), text: cmp.Or(said.Get("message").Str, said.Str)}
	if strings.HasPrefix(response.Header["content-type"], "text/plain") {
		refused.text = cmp.Or(refused.text, string(text))
	}
	// The specification says 404; the reference server and its many copies say 400.
	refused.expired = l.session != "" && (refused.status == 404 || refused.status == 400 && refused.aboutSession())
	return nil, refused
}

func isStream(response *fetch.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header["content-type"]), "text/event-stream")
}

// read handles a response's messages up to the reply to id, and returns that.
func (c *Client) read(ctx context.Context, l *link, response *fetch.Response, id string, lastEvent *string) (gjson.Result, error) {
	defer func() { _ = response.Body.Close() }()
	var none gjson.Result
	if !isStream(response) {
		body, err := io.ReadAll(io.LimitReader(response.Body, maxMessage+1))
		if err != nil {
			return none, errCut
		} else if len(body) > maxMessage {
			return none, sse.ErrTooLarge
		}
		if reply := c.receive(ctx, l, strings.TrimPrefix(string(body), "\uFEFF"), id); reply.Exists() {
			return reply, nil
		}
		return none, errNotMCP
	}
	limits := sse.Limits{Event: maxMessage, Total: maxAnswer}
	if id == "" {
		limits.Total = math.MaxInt
	}
	events := sse.NewReader(response.Body, limits)
	for {
		event, err := events.Next()
		if reply := c.receive(ctx, l, event.Data, id); reply.Exists() {
			return reply, nil
		}
		if errors.Is(err, sse.ErrTooLarge) {
			return none, err
		} else if err != nil {
			return none, errCut
		}
		*lastEvent = cmp.Or(event.ID, *lastEvent)
	}
}

// receive handles a message, or a batch of them, and returns the reply to id if that is one.
func (c *Client) receive(ctx context.Context, l *link, data, id string) (reply gjson.Result) {
	// Unlike gjson's check, this one has a limit on depth.
	if !json.Valid([]byte(data)) {
		return reply
	}
	for _, message := range gjson.Parse(data).Array() {
		to := message.Get("id")
		if message.Get("method").Exists() {
			c.handle(ctx, l, message)
		} else if id != "" && (to.String() == id && message.Get("result").Exists() ||
			(to.String() == id || to.Type == gjson.Null) && message.Get("error").IsObject()) {
			reply = message
		}
	}
	return reply
}

func object(members []string) string { return "{" + strings.Join(members, ",") + "}" }

func quote(text string) string {
	quoted, _ := tools.Encode(text) // A string always encodes.
	return string(quoted)
}
