package mcp

import (
	"context"
	"net/url"
	"strings"
	"sync/atomic"

	"tabkeel/wasm/fetch"
)

// endpoint is where a server's requests go. A browser would carry their arguments and headers to
// wherever a redirect leads, and does not say where that is, so none is followed out of the origin.
type endpoint struct {
	// given is the host's url, and slashed the same with a slash added to its path or taken away.
	given, slashed string
	// own says that the server is on the page's origin.
	own bool
	// moved says that given redirects and slashed answers.
	moved atomic.Bool
}

func newEndpoint(server Server, address url.URL) *endpoint {
	if strings.HasSuffix(address.Path, "/") {
		address.Path, address.RawPath = strings.TrimSuffix(address.Path, "/"), strings.TrimSuffix(address.RawPath, "/")
	} else {
		address.Path, address.RawPath = address.Path+"/", address.EscapedPath()+"/"
	}
	return &endpoint{given: server.URL, slashed: address.String(), own: address.Scheme+"://"+address.Host == server.PageOrigin}
}

// reach sends a request to the server. A redirect that cannot be followed has the status 0.
func (c *Client) reach(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	to := c.address
	if request.URL = to.given; to.own {
		request.Mode = "same-origin" // The browser then stops any hop that leaves.
		return c.fetch(ctx, request)
	}
	if request.Redirect = "manual"; to.moved.Load() {
		request.URL = to.slashed
		return c.fetch(ctx, request)
	}
	first, err := c.fetch(ctx, request)
	if err != nil || first.Status != 0 {
		return first, err
	}
	// The server did not run it, so it may be sent again.
	_ = first.Body.Close()
	request.URL = to.slashed
	second, err := c.fetch(ctx, request)
	if err == nil && second.Status == 404 {
		second.Status = 0 // The redirect is what the host must mend.
	}
	if err == nil && second.Status/100 == 2 {
		to.moved.Store(true)
	}
	return second, err
}
