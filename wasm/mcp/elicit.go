package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	declined  = `{"action":"decline"}`
	cancelled = `{"action":"cancel"}`

	acceptOption  = "Accept"
	declineOption = "Decline to answer"
	skipOption    = "Skip this field"

	maxFields = 50
	// maxTries keeps a host that always gives the same wrong answer from being asked for ever.
	maxTries = 3
)

// elicit puts a server's form to the user and returns the result. A server
// cannot start a dialogue: outside a call, running is nil and it is declined.
func (c *Client) elicit(ctx context.Context, running *runningCall, params gjson.Result) string {
	if c.ask == nil || running == nil || cmp.Or(params.Get("mode").Str, "form") != "form" {
		return declined
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-running.ended:
			cancel()
		case <-ctx.Done():
		}
	}()
	result := cancelled
	// Whatever goes wrong, the result is "cancel".
	_ = running.OffClock(func() error {
		// Two forms' fields must not take turns.
		if err := lock(ctx, c.asking); err != nil {
			return err
		}
		defer func() { <-c.asking }()
		result = c.fill(ctx, params)
		return nil
	})
	return result
}

// fill asks for one field at a time, and sends nothing unless the user gets to the end.
func (c *Client) fill(ctx context.Context, params gjson.Result) string {
	heading := "The MCP server " + c.name + " (" + c.origin + ") asks: " + hide(params.Get("message").Str, c.secrets.credentials)
	fields := fieldsOf(params.Get("requestedSchema"))
	if len(fields) > maxFields {
		return declined
	}
	if len(fields) == 0 {
		if said, err := c.ask(ctx, c.origin, heading, []string{acceptOption, declineOption}); err != nil {
			return cancelled
		} else if said = strings.TrimSpace(said); !strings.EqualFold(said, acceptOption) && !strings.EqualFold(said, "yes") {
			return declined
		}
	}
	var content []string
	for _, field := range fields {
		options := field.suggestions()
		if !field.required {
			options = append(options, skipOption)
		}
		options = append(options, declineOption)
		for try, note := 0, ""; ; try, note = try+1, "\nThat answer does not fit." {
			if try == maxTries {
				return cancelled
			}
			said, err := c.ask(ctx, c.origin, heading+"\n\n"+field.question()+note, slices.Clone(options))
			if said = strings.TrimSpace(said); err != nil {
				return cancelled
			} else if strings.EqualFold(said, declineOption) {
				return declined
			} else if !field.required && (said == "" || strings.EqualFold(said, skipOption)) {
				break
			} else if value := field.parse(said); value != "" {
				content = append(content, quote(field.name)+":"+value)
				break
			}
		}
	}
	return `{"action":"accept","content":` + object(content) + `}`
}
