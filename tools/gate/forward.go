package gate

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

// forward turns a call of Forwarder into the call that it stands for, so that
// the gate judges the target and nothing else. Any other call is left as it is.
func (g *Gate) forward(invocation tools.Invocation) (tools.Invocation, error) {
	forwarder := g.Registry.Get(tools.Forwarder)
	if invocation.Tool != tools.Forwarder || !g.offers(forwarder) {
		return invocation, nil
	}
	args, err := forwarder.Accept(invocation)
	if err != nil {
		return invocation, err
	}
	invocation.Tool, invocation.Args = gjson.GetBytes(args, "name").Str, json.RawMessage(gjson.GetBytes(args, "arguments").Raw)
	if invocation.Tool == tools.Forwarder {
		return invocation, tools.Fail(tools.InvalidArguments, "tool_call cannot call itself.", "Name the tool that you want.")
	}
	return invocation, nil
}
