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
	Origin      string          `json:"untrusted_origin"`
}

type searchResult struct {
	Tools []found `json:"tools"`
	Note  string  `json:"note,omitempty"`
}

// Tools returns tool_search and tool_call.
func Tools() []*tools.Tool {
	return []*tools.Tool{
		tools.New(tools.Tool{
			Name: "tool_search", Description: "Find tools of this app and its servers, with their schemas. Run one with tool_call.",
			Effect: policy.Read, Toolset: tools.Catalog,
		}, search),
		tools.New(tools.Tool{
			Name: tools.Forwarder, Description: "Run a tool that tool_search found.", Effect: policy.Read, Toolset: tools.Catalog,
		}, func(context.Context, *tools.Call, tools.Forward) (any, error) {
			return nil, errors.New("the gate runs the target of tool_call in its place")
		}),
	}
}

func search(_ context.Context, call *tools.Call, args searchArgs) (searchResult, error) {
	outside := slices.DeleteFunc(call.Tools(), func(tool *tools.Tool) bool { return tool.Toolset != "" })
	result := searchResult{Tools: []found{}}
	for _, tool := range Rank(outside, args.Query, cmp.Or(args.Limit, 5), call.Files.Yield) {
		result.Tools = append(result.Tools, found{tool.Name, tool.Description, tool.InputSchema, tool.Origin})
	}
	if len(result.Tools) == 0 {
		result.Note = "No tool matches. Try other words, also in the app's language. In Plan mode, tools that change things are left out."
	}
	return result, nil
}
