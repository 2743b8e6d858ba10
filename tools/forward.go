package tools

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

const (
	// Catalog is the toolset that stands in for outside tools when they are many.
	Catalog = "catalog"
	// Forwarder is the tool that calls another by name.
	Forwarder = "tool_call"
)

// Forward is the arguments of Forwarder.
type Forward struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// forward turns a call of Forwarder into the call that it stands for, so that
// the gate judges the target and nothing else. Any other call is left as it is.
func (g *Gate) forward(invocation Invocation) (Invocation, error) {
	forwarder := g.Registry.Get(Forwarder)
	if invocation.Tool != Forwarder || !g.offers(forwarder) {
		return invocation, nil
	}
	args, err := forwarder.accept(invocation)
	if err != nil {
		return invocation, err
	}
	invocation.Tool, invocation.Args = gjson.GetBytes(args, "name").Str, json.RawMessage(gjson.GetBytes(args, "arguments").Raw)
	if invocation.Tool == Forwarder {
		return invocation, Fail(InvalidArguments, "tool_call cannot call itself.", "Name the tool that you want.")
	}
	return invocation, nil
}
