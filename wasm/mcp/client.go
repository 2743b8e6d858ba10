// Package mcp keeps the tools of one Streamable HTTP server on offer, in the
// stateless protocol of 2026-07-28 or the sessions of 2025.
package mcp

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/wasm/fetch"
)

const (
	// patience is how long anything but a tool call may take.
	patience = 20 * time.Second
	// A failure is tried again after firstRetry, then ever later, up to lastRetry.
	firstRetry = time.Second
	lastRetry  = time.Minute
	// relist catches the changes of a server that announces none.
	relist = 5 * time.Minute
	// breath lets a burst of announcements cost one listing.
	breath = 200 * time.Millisecond
	// farewell is how long closing waits for the server to end its session.
	farewell = 500 * time.Millisecond
)

// Server says where a server is.
type Server struct {
	Name string `json:"name"`
	// URL may be relative to the page.
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	// PageOrigin is the origin of the page that talks to it.
	PageOrigin string `json:"-"`
}

// Source is told of the server's tools and health.
type Source interface {
	Replace(offers []outside.Offer)
	Report(err error)
}

// Ask puts a question from origin to the user.
type Ask func(ctx context.Context, origin, question string, options []string) (string, error)

// Client talks to one server.
type Client struct {
	name, origin string
	address      *endpoint
	headers      map[string]string
	secrets      secrets
	fetch        fetch.Func
	ask          Ask
	lastID       atomic.Int64
	tried        chan struct{}
	// stale holds a wish for a new listing.
	stale chan struct{}
	// dialing and asking are locks that can be waited for with a context.
	dialing, asking chan struct{}

	mu   sync.Mutex
	link *link
	// running are the tool calls under way, oldest first.
	running []*runningCall
	// questions withdraws the server's open requests, by their id.
	questions  map[string]context.CancelFunc
	unanswered map[string]unansweredAct
}

// New checks server and sends nothing yet. Ask is nil if there is nobody to ask.
func New(server Server, send fetch.Func, ask Ask) (*Client, error) {
	if strings.TrimSpace(server.Name) == "" {
		return nil, tools.Fail(tools.InvalidArguments, "An MCP server has no name.", "Give each one a name and a url.")
	}
	address, err := url.Parse(server.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || address.User != nil {
		return nil, tools.Fail(tools.InvalidArguments, "The url of the MCP server "+server.Name+" cannot be used.",
			"Give an http or https address, or a path on this site. Credentials go in headers.")
	}
	headers := map[string]string{}
	for name, value := range server.Headers {
		if value = strings.TrimSpace(value); !isToken(name) || !isPrintable(value) {
			return nil, tools.Fail(tools.InvalidArguments, "A header of the MCP server "+server.Name+" cannot be sent.",
				"Use names such as Authorization, and values of printable ASCII on one line.")
		}
		headers[strings.ToLower(name)] = value
	}
	return &Client{
		name: server.Name, address: newEndpoint(server, *address), origin: address.Scheme + "://" + address.Host, headers: headers,
		secrets: secretsOf(headers, address.Query()), fetch: send, ask: ask, questions: map[string]context.CancelFunc{},
		tried: make(chan struct{}), stale: make(chan struct{}, 1), dialing: make(chan struct{}, 1), asking: make(chan struct{}, 1),
	}, nil
}

// Tried is closed when the first listing has worked or failed.
func (c *Client) Tried() <-chan struct{} { return c.tried }

// Run keeps source in step until ctx ends, and then ends the session. A server
// that goes down keeps its tools, so that a blip does not spoil the model's cache.
func (c *Client) Run(ctx context.Context, source Source) {
	defer c.hangUp(ctx)
	source.Report(c.fail(tools.Unavailable, "has not answered yet.", "Its tools appear when it does."))
	var watched *link
	for first, retry := true, firstRetry; ; first = false {
		offers, used, err := c.list(ctx)
		if ctx.Err() != nil {
			return
		}
		wait := relist
		if err != nil {
			wait, retry = retry, min(2*retry, lastRetry)
		} else {
			retry = firstRetry
			source.Replace(offers)
			if used != watched {
				watched = used
				go c.watch(ctx, used)
			}
		}
		source.Report(err)
		if first {
			close(c.tried)
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		case <-c.stale:
			sleep(ctx, breath)
		}
		if ctx.Err() != nil {
			return
		}
	}
}

func (c *Client) refresh() {
	select {
	case c.stale <- struct{}{}:
	default:
	}
}

// sleep says whether ctx outlasted the wait.
func sleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
	return ctx.Err() == nil
}

func lock(ctx context.Context, turn chan struct{}) error {
	select {
	case turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
