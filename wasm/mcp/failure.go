package mcp

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"tabkeel/tools"
	"tabkeel/wasm/llm/sse"
)

var (
	errNoAnswer = errors.New("no answer")
	errCut      = errors.New("the answer broke off")
	errNotMCP   = errors.New("the answer is not MCP")
)

// JSON-RPC's error codes, and MCP's.
const (
	methodNotFound    = -32601
	invalidParams     = -32602
	headerMismatch    = -32020
	missingCapability = -32021
	wrongVersion      = -32022
)

// redirected stands for the status of a redirect, which a browser hides.
const redirected = 307

// refusal is an HTTP status, a JSON-RPC error, or both.
type refusal struct {
	status int
	code   int64
	text   string
	// expired says that the server turned the request away for its session, and so did not run it.
	expired bool
}

func (r *refusal) Error() string { return "refused" }

func (r *refusal) aboutSession() bool {
	text := strings.ToLower(r.text)
	return strings.Contains(text, "session") || strings.Contains(text, "not initialized")
}

// refusalOf is empty for any other error.
func refusalOf(err error) refusal {
	var refused *refusal
	if errors.As(err, &refused) {
		return *refused
	}
	return refusal{}
}

// lost says that a request may or may not have run.
func lost(err error) bool {
	return errors.Is(err, errNoAnswer) || errors.Is(err, errCut) || refusalOf(err).status >= 500
}

func (c *Client) fail(code tools.Code, what, hint string) *tools.Error {
	return tools.Fail(code, "The MCP server "+c.name+" ("+c.origin+") "+what, hint)
}

// excerpt makes the server's words fit for an error.
func (c *Client) excerpt(text string) string {
	text = strings.TrimSpace(hide(text, c.secrets.all))
	return strings.ToValidUTF8(text[:min(len(text), 1000)], "")
}

// explain gives an error its cause and its remedy.
func (c *Client) explain(err error) *tools.Error {
	const checkURL = "Check that its url is the Streamable HTTP endpoint, which often ends in /mcp. The older /sse endpoints do not work."
	refused := refusalOf(err)
	switch {
	case errors.Is(err, errNoAnswer):
		return c.fail(tools.Unavailable, "cannot be reached.",
			"Check that it runs and does not redirect to another origin, that the page's CSP allows it, and that its CORS settings allow this origin and the Mcp-* and other headers sent.")
	case errors.Is(err, errCut):
		return c.fail(tools.Unavailable, "broke off its answer.", "Try again later.")
	case errors.Is(err, errNotMCP):
		return c.fail(tools.Failed, "answered with something other than MCP.", checkURL)
	case errors.Is(err, sse.ErrTooLarge):
		return c.fail(tools.TooLarge, "sent more than 32 MiB in one message, or 64 MiB in one answer.", "Ask for less at once.")
	case errors.Is(err, context.DeadlineExceeded):
		return c.fail(tools.Timeout, "did not answer in time.", "Check that it is healthy.")
	case refused == refusal{}:
		return tools.AsError(err)
	}
	code, hint := tools.Failed, "Correct the request if the message says how; otherwise tell the user."
	switch status := refused.status; {
	case status == 401:
		code, hint = tools.Denied, "Give valid credentials in its headers option, such as Authorization."
	case status == 403:
		code, hint = tools.Denied, "Check that the credentials in its headers option suffice, and that it accepts this page's Origin."
	case status == 429 || status >= 500:
		code, hint = tools.Unavailable, "Try again later."
	case status/100 == 3:
		return c.fail(code, "redirects, and nothing is sent on to an address that the browser does not name.", "Give the final address as its url.")
	case refused.code == invalidParams:
		code = tools.InvalidArguments
	case refused.code == wrongVersion:
		hint = "It must speak a protocol version from 2025-03-26 to " + modernVersion + "."
	case refused.expired || status == 400 && refused.aboutSession():
		code, hint = tools.Unavailable, "It must keep its sessions, and list Mcp-Session-Id in the CORS header Access-Control-Expose-Headers."
	case status == 404 || status == 405:
		code, hint = tools.NotFound, checkURL
	}
	what := "answered with error " + strconv.FormatInt(cmp.Or(int64(refused.status), refused.code), 10)
	if text := c.excerpt(refused.text); text != "" {
		what += ": " + quote(text)
	}
	return c.fail(code, what+".", hint)
}
