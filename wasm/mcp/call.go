package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

// maxRounds is how often one call may come back for more input.
const maxRounds = 32

// runningCall is a tool call that the server may report on or ask about.
type runningCall struct {
	*tools.Call
	token string
	ended <-chan struct{}
}

// callKey marks the context of a call's own stream with its *runningCall.
type callKey struct{}

func (c *Client) call(ctx context.Context, tool gjson.Result, call *tools.Call) (json.RawMessage, error) {
	ctx, cancel := context.WithCancel(ctx)
	running := &runningCall{call, c.nextID(), ctx.Done()}
	ctx = context.WithValue(ctx, callKey{}, running)
	c.mu.Lock()
	c.running = append(c.running, running)
	c.mu.Unlock()
	defer func() {
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		at := slices.Index(c.running, running)
		c.running = append(c.running[:at], c.running[at+1:]...)
	}()

	name := tool.Get("name").Str
	base := `"name":` + quote(name) + `,"arguments":` + cmp.Or(string(call.Args), "{}")
	readOnly, key := tool.Get("annotations.readOnlyHint").Type == gjson.True, call.Key
	if !readOnly {
		key = c.keyFor(base, key)
	}
	r := request{
		method: "tools/call", params: []string{base}, headers: map[string]string{"mcp-name": name},
		meta: []string{`"progressToken":` + running.token, `"tabkeel/idempotencyKey":` + quote(key)},
	}
	mirror(r.headers, tool.Get("inputSchema"), gjson.ParseBytes(call.Args))
	for range maxRounds {
		result, err := c.deliver(ctx, r, readOnly, func() { c.noteUnanswered(base, key) })
		if err != nil {
			return nil, err
		}
		if result.Get("resultType").Str != "input_required" {
			if result.Get("isError").Bool() {
				return json.RawMessage(hide(result.Raw, c.secrets.all)), nil
			}
			return json.RawMessage(hide(result.Raw, c.secrets.credentials)), nil
		}
		inputs, err := c.gather(ctx, running, result)
		if err != nil {
			return nil, err
		}
		r.params = append(inputs, base)
	}
	return nil, c.fail(tools.Failed, "keeps asking for more input.", "Tell the user. Check what it did before you call it again.")
}

// deliver sends a call, and sends it a second time only if that cannot do a thing twice.
// It calls unanswered if an act may or may not have run.
func (c *Client) deliver(ctx context.Context, r request, readOnly bool, unanswered func()) (gjson.Result, error) {
	for renewed, repeated := false, false; ; {
		l, err := c.connect(ctx)
		if err != nil {
			c.refresh()
			return gjson.Result{}, c.explain(err)
		}
		result, err := c.request(ctx, l, r)
		if err == nil || ctx.Err() != nil {
			return result, err
		}
		// The listing finds out whether the server is down or its tools have changed.
		c.refresh()
		switch {
		case refusalOf(err).expired && !renewed:
			renewed = true
			c.drop(l)
		case lost(err) && readOnly && !repeated:
			if repeated = true; !sleep(ctx, firstRetry) {
				return result, ctx.Err()
			}
		default:
			failure := c.explain(err)
			if !readOnly && (lost(err) || refusalOf(err) == refusal{}) {
				unanswered()
				failure.Retryable, failure.Hint = false, "The call's outcome is unknown. Check what it did before you call it again."
			}
			return result, failure
		}
	}
}

// gather answers an input_required result, as members of the next request's params.
func (c *Client) gather(ctx context.Context, running *runningCall, result gjson.Result) (params []string, err error) {
	var answers []string
	result.Get("inputRequests").ForEach(func(key, asked gjson.Result) bool {
		if method := asked.Get("method").Str; method != "elicitation/create" {
			err = c.fail(tools.Denied, "asks for "+quote(c.excerpt(method))+", which Tabkeel does not give to servers.", "Use another tool, or tell the user.")
			return false
		}
		answers = append(answers, quote(key.Str)+":"+c.elicit(ctx, running, asked.Get("params")))
		return true
	})
	if len(answers) > 0 {
		params = append(params, `"inputResponses":`+object(answers))
	} else if err == nil {
		sleep(ctx, firstRetry) // With nothing to ask, the server means "not yet".
	}
	if state := result.Get("requestState"); state.Exists() {
		params = append(params, `"requestState":`+state.Raw)
	}
	return params, cmp.Or(ctx.Err(), err)
}
