package page

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

type clickArgs struct {
	Ref    string `json:"ref"`
	Button string `json:"button,omitempty" jsonschema:"enum=left,enum=right"`
	Count  int    `json:"count,omitempty" jsonschema:"minimum=1,maximum=2"`
	Text   string `json:"text,omitempty" jsonschema_description:"Select this text in it instead"`
}

type fillArgs struct {
	Ref    string `json:"ref,omitempty"`
	Value  any    `json:"value,omitempty" jsonschema:"anyof_type=string;number;boolean" jsonschema_description:"Text, true or false, or option labels or file paths, one a line"`
	Fields []struct {
		Ref   string `json:"ref"`
		Value any    `json:"value" jsonschema:"anyof_type=string;number;boolean"`
	} `json:"fields,omitempty" jsonschema:"maxItems=100"`
}

type pressArgs struct {
	Key string `json:"key" jsonschema:"minLength=1"`
	Ref string `json:"ref,omitempty"`
}

type hoverArgs struct {
	Ref string `json:"ref"`
}

type scrollArgs struct {
	Ref string `json:"ref,omitempty"`
	To  string `json:"to,omitempty" jsonschema:"enum=down,enum=up,enum=top,enum=bottom,enum=left,enum=right"`
}

type dragArgs struct {
	Ref string `json:"ref"`
	To  string `json:"to" jsonschema:"minLength=1"`
}

func (p *page) actions(origin string) (all []*tools.Tool) {
	for _, tool := range []tools.Tool{
		{Name: "page_click", Description: "Click an element by its ref. Actions answer with what changed.", Args: new(clickArgs)},
		{Name: "page_fill", Description: "Set a field, select, checkbox, slider, editor or file input; a whole form with fields.", Args: new(fillArgs)},
		{Name: "page_press", Description: "Press a key, as Enter or Control+a.", Args: new(pressArgs)},
		{Name: "page_hover", Description: "Hover over an element.", Args: new(hoverArgs), Effect: policy.Read},
		{Name: "page_scroll", Description: "Scroll the page or a box.", Args: new(scrollArgs), Effect: policy.Read},
		{Name: "page_drag", Description: "Drag to a ref, or by dx,dy pixels.", Args: new(dragArgs)},
	} {
		tool.Effect, tool.Toolset, tool.Origin = cmp.Or(tool.Effect, policy.Act), Toolset, origin
		tool.InputSchema, tool.Run = tools.SchemaOf(tool.Name), p.operate
		tool.Target = func(ctx context.Context, call *tools.Call) (tools.Proposal, error) {
			return p.describe(ctx, call, tool.Name)
		}
		all = append(all, &tool)
	}
	return all
}

// plan is an action as the gate was shown it. Nothing that the page says later changes it.
type plan struct {
	tab     int
	request Request
	// uploads has the paths to attach to each field.
	uploads [][]string
}

func (p *page) describe(ctx context.Context, call *tools.Call, tool string) (proposal tools.Proposal, err error) {
	request, err := RequestOf(tool, call.Args)
	if err != nil {
		return proposal, err
	}
	document, err := p.find(ctx, call.Args, "")
	if err != nil {
		return proposal, err
	}
	described, err := document.Ask(ctx, request.Describing())
	if err != nil {
		return proposal, err
	}
	step := func(at int, action, value string) tools.PageStep {
		element := described.Get("elements." + strconv.Itoa(at))
		return tools.PageStep{
			Action: action, Value: value,
			Role: element.Get("role").Str, Name: element.Get("name").Str, Context: element.Get("context").Str, Href: element.Get("href").Str,
		}
	}
	planned := &plan{tab: document.Tab, request: request}
	proposal = tools.Proposal{Target: described.Get("text").Str, Commits: described.Get("commits").Str, Tab: document.Tab, Plan: planned}
	action, value := request.Action, cmp.Or(request.Key, request.To, request.Text)
	switch {
	case request.Text != "":
		action = "select"
	case request.Button == "right":
		action = "right-click"
	case request.Count == 2:
		action = "double-click"
	case action == "press":
		// The focus may move before the user has answered.
		planned.request.Ref = cmp.Or(request.Ref, described.Get("elements.0.ref").Str)
	}
	if action == "drag" && described.Get("elements.1").Exists() {
		proposal.Steps = []tools.PageStep{step(0, action, ""), step(1, "drop", "")}
	} else if action != "fill" {
		proposal.Steps = []tools.PageStep{step(0, action, value)}
	}
	for i, field := range request.Fields {
		var paths []string
		filling := step(i, action, field.Value)
		if described.Get("elements." + strconv.Itoa(i) + ".file").Bool() {
			if paths, err = pathsIn(call.Files, field.Value); err != nil {
				return proposal, err
			}
		}
		if paths != nil {
			filling.Action, filling.Value, proposal.Uploads = "attach", strings.Join(paths, "\n"), true
			proposal.Target += ", attaching " + strings.Join(paths, ", ")
		}
		proposal.Steps, planned.uploads = append(proposal.Steps, filling), append(planned.uploads, paths)
	}
	return proposal, nil
}

// operate carries out the plan. The agent's own page holds that back while a person is being asked, which may take any time.
func (p *page) operate(ctx context.Context, call *tools.Call) (any, error) {
	planned := call.Approved.(*plan)
	document, err := p.find(ctx, call.Args, call.Origin)
	if err != nil {
		return nil, err
	}
	if document.Tab != planned.tab {
		return nil, tools.Fail(tools.Conflict, "Nothing was done: another tab has become the last used.", "Call again with tab.")
	}
	if err := planned.attach(call.Files); err != nil {
		return nil, err
	}
	planned.request.Confined = call.Confined
	var done result
	ask := func() (err error) {
		done, err = resultOf(document.Ask(ctx, planned.request))
		return err
	}
	if document.Tab == 0 {
		err = call.OffClock(ask)
	} else {
		err = ask()
	}
	return done, err
}
