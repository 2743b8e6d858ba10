// Package catalog lets a model find and call tools whose definitions are too
// many to send with each request.
package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

type searchArgs struct {
	Query string `json:"query" jsonschema_description:"Words for what you want to do"`
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=20"`
}

type found struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Origin      string          `json:"untrusted_origin,omitempty"`
}

type searchResult struct {
	Tools []found `json:"tools"`
	Note  string  `json:"note,omitempty"`
}

// Tools returns tool_search and tool_call. While lean is true, the search covers built-in tools too.
func Tools(lean func() bool) []*tools.Tool {
	return []*tools.Tool{
		tools.New(tools.Tool{
			Name: "tool_search", Description: "Find tools of this app and its servers, with their schemas. Run one with tool_call.",
			Effect: policy.Read, Toolset: tools.Catalog,
		}, func(_ context.Context, call *tools.Call, args searchArgs) (searchResult, error) {
			return search(call, args, lean()), nil
		}),
		tools.New(tools.Tool{
			Name: tools.Forwarder, Description: "Run a tool that tool_search found.", Effect: policy.Read, Toolset: tools.Catalog,
		}, func(context.Context, *tools.Call, tools.Forward) (any, error) {
			return nil, errors.New("the gate runs the target of tool_call in its place")
		}),
	}
}

func search(call *tools.Call, args searchArgs, lean bool) searchResult {
	unlisted := slices.DeleteFunc(call.Tools(), func(tool *tools.Tool) bool { return tool.Toolset == tools.Catalog || tool.Toolset != "" && !lean })
	limit := 5
	if lean {
		limit = 3
	}
	result := searchResult{Tools: []found{}}
	for _, tool := range Rank(unlisted, args.Query, cmp.Or(args.Limit, limit), call.Files.Yield) {
		result.Tools = append(result.Tools, found{tool.Name, tool.Description, tool.InputSchema, tool.Origin})
	}
	if len(result.Tools) == 0 {
		result.Note = "No tool matches. Try other words, also in the app's language. In Plan mode, tools that change things are left out."
	} else if lean {
		result.Note = "Nothing has run yet. Run one of these with tool_call, giving its name and arguments."
	}
	return result
}
