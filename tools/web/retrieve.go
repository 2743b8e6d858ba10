package web

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs/filetype"
)

const (
	module = "web.js"
	// maxSteps is how many origins, and pages that only send the reader on, one address may lead through.
	maxSteps    = 6
	notModified = 304
)

// request is `Request` in web/modules/fetch/web.ts.
type request struct {
	URL      string `json:"url"`
	Origin   string `json:"origin"`
	ETag     string `json:"etag,omitempty"`
	Modified string `json:"modified,omitempty"`
	Results  bool   `json:"results,omitempty"`
	// Follow lets a redirect whose target is hidden be followed: to the origins in Within, or without them to any.
	Follow bool     `json:"follow,omitempty"`
	Within []string `json:"within,omitempty"`
	// Documents spares a download the way here and back only to learn its kind.
	Documents []filetype.Download `json:"documents"`
}

type link struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet,omitempty"`
	Heading bool   `json:"heading,omitempty"`
}

// page is what an address held at one time.
type page struct {
	URL      string `json:"url"`
	Title    string `json:"title,omitempty"`
	Time     string `json:"time"`
	Type     string `json:"type,omitempty"`
	ETag     string `json:"etag,omitempty"`
	Modified string `json:"modified,omitempty"`
	Note     string `json:"note,omitempty"`
	Links    []link `json:"links,omitempty"`
	Text     string `json:"text,omitempty"`
}

type answer struct {
	page
	Redirect string `json:"redirect"`
	// Hidden says that the address redirects, and the browser does not tell where to.
	Hidden bool `json:"hidden"`
	Status int  `json:"status"`
}

// retrieve gets an address. Each further origin that it leads to passes the gate before it is read.
func (c Config) retrieve(ctx context.Context, call *tools.Call, asked request) (got answer, err error) {
	allowed := call.Origin
	for range maxSteps {
		if asked.Origin, err = c.URLs.Origin(asked.URL); err != nil {
			return got, tools.Fail(tools.Denied, "The address leads to one that cannot be fetched: "+err.Error(), "Use another source.")
		}
		if asked.Origin != allowed {
			if err := call.Reach(asked.URL); err != nil {
				return got, err
			}
			allowed = asked.Origin
		}
		asked.Documents = filetype.Downloads
		encoded, err := c.Run(ctx, call, module, asked)
		if err != nil {
			return got, err
		}
		got = answer{}
		if err := json.Unmarshal(encoded, &got); err != nil {
			return got, err
		}
		switch {
		case got.Hidden && asked.Follow:
			return got, tools.ErrHiddenTarget(asked.URL)
		case got.Hidden:
			asked.Follow = true
			if asked.Within, err = call.ReachHidden(asked.URL); err != nil {
				return got, err
			}
		case got.Redirect != "":
			asked = request{URL: got.Redirect, Results: asked.Results}
		default:
			return got, nil
		}
	}
	return got, tools.Fail(tools.Failed, fmt.Sprintf("The address still redirects after %d steps.", maxSteps), "Use another source.")
}

// failure is nil for a success.
func (a answer) failure() error {
	code, hint := tools.Failed, "Check the address, or use another source."
	switch {
	case a.Status < 300:
		return nil
	case a.Status == 404, a.Status == 410:
		code = tools.NotFound
	case a.Status == 401, a.Status == 403:
		hint = "It may need a login, which only the extension uses, once the user has signed in there. Tell the user, or use another source."
	case a.Status == 408, a.Status == 429, a.Status >= 500:
		code, hint = tools.Unavailable, "Try later, or use another source."
	}
	return tools.Fail(code, fmt.Sprintf("%s answered with HTTP status %d.", a.URL, a.Status), hint)
}

// withoutAnchor drops a fragment, unless it is an app's route and so names another page.
func withoutAnchor(address string) string {
	rest, fragment, _ := strings.Cut(address, "#")
	if strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
		return address
	}
	return rest
}

// clip keeps what a page chose to call something from filling a result.
func clip(text string, characters int) string {
	if runes := []rune(text); len(runes) > characters {
		return string(runes[:characters]) + "…"
	}
	return text
}
