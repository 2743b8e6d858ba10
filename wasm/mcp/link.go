package mcp

import (
	"context"
	"strings"
	"time"

	"tabkeel/tools"
)

const (
	modernVersion = "2026-07-28"
	// Sampling and roots are not offered: a server gets neither the user's model nor their folders.
	capabilities = `{"elicitation":{"form":{}}}`
	clientInfo   = `{"name":"tabkeel","version":"1"}`
)

// link is what a handshake agreed on.
type link struct {
	version, session string
	// hasTools and announces are the server's capabilities tools and tools.listChanged.
	hasTools, announces bool
	dropped             chan struct{}
}

func (l *link) modern() bool { return l.version == modernVersion }

// connect returns the link in use, or makes one.
func (c *Client) connect(ctx context.Context) (*link, error) {
	if err := lock(ctx, c.dialing); err != nil {
		return nil, err
	}
	defer func() { <-c.dialing }()
	c.mu.Lock()
	l := c.link
	c.mu.Unlock()
	if l != nil {
		return l, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	l, err := c.handshake(ctx)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link = l
	return l, nil
}

func (c *Client) handshake(ctx context.Context) (*link, error) {
	l := &link{version: modernVersion, dropped: make(chan struct{})}
	result, err := c.request(ctx, l, request{method: "server/discover"})
	if err != nil || !strings.Contains(result.Get("supportedVersions").Raw, modernVersion) {
		if refused := refusalOf(err); ctx.Err() != nil || refused.status == 401 || refused.code == headerMismatch || refused.code == missingCapability {
			return nil, err
		}
		// Even no answer is worth the older form: a CORS list written for it omits Mcp-Method.
		l.version = ""
		first := err
		result, err = c.request(ctx, l, request{
			method: "initialize", params: []string{`"protocolVersion":"2025-11-25","capabilities":` + capabilities + `,"clientInfo":` + clientInfo},
		})
		if lost(first) && refusalOf(err).code == wrongVersion {
			return nil, first // The server is a modern one after all.
		} else if err != nil {
			return nil, err
		}
		switch l.version = result.Get("protocolVersion").Str; l.version {
		case "2025-11-25", "2025-06-18", "2025-03-26":
		default:
			return nil, c.fail(tools.Failed, "speaks the protocol version "+quote(c.excerpt(l.version))+".", "Update it to one from 2025-03-26 to "+modernVersion+".")
		}
		if err := c.tell(ctx, l, `"method":"notifications/initialized"`); err != nil {
			return nil, err
		}
	}
	offered := result.Get("capabilities.tools")
	l.hasTools, l.announces = offered.Exists(), offered.Get("listChanged").Bool()
	return l, nil
}

// drop makes the next request start with a handshake.
func (c *Client) drop(l *link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link == l {
		c.link = nil
		close(l.dropped)
	}
}

func (c *Client) hangUp(ctx context.Context) {
	c.mu.Lock()
	l := c.link
	c.mu.Unlock()
	if l == nil || l.session == "" {
		return
	}
	ctx, cancel := afterward(ctx, farewell)
	defer cancel()
	if response, err := c.send(ctx, l, "DELETE", nil, ""); err == nil {
		_ = response.Body.Close()
	}
}

// afterward is for a last word when ctx has ended.
func afterward(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), limit)
}
