package recipe

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	pagetools "tabkeel/tools/page"
	"tabkeel/tools/policy"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/page"
)

const (
	// stepPatience is how long an element or a tool has to appear. No model's thinking gives the page that time.
	stepPatience = 2 * time.Second
	stepPoll     = 200 * time.Millisecond
)

// Replayed is the outcome of a recipe.
type Replayed struct {
	Stop string `json:"stop" jsonschema:"enum=done,enum=stopped,enum=aborted"`
	// Results has one for each step that was reached. Unless stop is "done", the last says why.
	Results []tools.Envelope `json:"results"`
}

// RecipeEvent says that a step begins or, with a result, has ended.
type RecipeEvent struct {
	ID string `json:"id"`
	// Step counts from 0.
	Step   int             `json:"step"`
	Result *tools.Envelope `json:"result,omitempty"`
}

// EventName implements agent.Event.
func (RecipeEvent) EventName() string { return "recipe" }

// Player runs one recipe at a time, and none while its agent runs.
type Player struct {
	Book     Book
	Agent    *agent.Agent
	Registry *tools.Registry
	Pages    *page.Pages
	URLs     policy.URLParser
	Emit     func(agent.Event)

	// stop is set while a recipe runs.
	stop atomic.Pointer[func()]
}

// replay is one run of a recipe.
type replay struct {
	*Player
	values Values
	// tabs gives today's id for a recorded one.
	tabs map[int]int
}

func errReplaying() error {
	return tools.Fail(tools.Conflict, "A recipe and another run cannot work on the page at once.", "Wait for the one that is running, or abort it.")
}

// CheckIdle fails while a recipe runs.
func (p *Player) CheckIdle() error {
	if p.stop.Load() != nil {
		return errReplaying()
	}
	return nil
}

// Run makes a recipe's calls until one fails. values go by parameter name.
func (p *Player) Run(ctx context.Context, id string, values map[string]string) (Replayed, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan struct{})
	defer close(ended)
	if p.Agent.Running() || !p.stop.CompareAndSwap(nil, new(func() { cancel(); <-ended })) {
		return Replayed{}, errReplaying()
	}
	defer p.stop.Store(nil)
	saved, err := p.Book.Get(context.WithoutCancel(ctx), id)
	if err != nil {
		return Replayed{}, err
	}
	run := replay{Player: p, tabs: map[int]int{}}
	if run.values, err = saved.Bind(values); err != nil {
		return Replayed{}, err
	}
	outcome := Replayed{Stop: "done"}
	for i, step := range saved.Steps {
		p.Emit(RecipeEvent{saved.ID, i, nil})
		result := run.take(ctx, step)
		p.Emit(RecipeEvent{saved.ID, i, &result})
		if outcome.Results = append(outcome.Results, result); !result.OK {
			if outcome.Stop = "stopped"; ctx.Err() != nil {
				outcome.Stop = "aborted"
			}
			break
		}
	}
	return outcome, nil
}

// Abort stops the recipe that runs, if any, and waits for it to end.
func (p *Player) Abort() {
	if stop := p.stop.Load(); stop != nil {
		(*stop)()
	}
}

func misfit(code tools.Code, format string, values ...any) error {
	return tools.Fail(code, fmt.Sprintf(format, values...), Mend)
}

func checkOrigin(step RecipeStep, origin string) error {
	if origin == step.Origin {
		return nil
	}
	return misfit(tools.Conflict, "The step was recorded on %s, and would now run on %q.", step.Origin, origin)
}

func (p replay) take(ctx context.Context, step RecipeStep) tools.Envelope {
	tool, args, err := p.fit(ctx, step)
	for deadline := time.Now().Add(stepPatience); err != nil && tools.AsError(err).Code == tools.NotFound && time.Now().Before(deadline); {
		time.Sleep(stepPoll)
		tool, args, err = p.fit(ctx, step)
	}
	if err != nil {
		return tools.Failure(err)
	}
	result := p.Agent.Call(ctx, tools.Invocation{
		ID: tools.NewID(), Tool: tool.Name, Args: args, Caller: tools.ByHost,
		// The page may have changed since the step was fitted.
		Admitted: func(admitted *tools.Tool, _ json.RawMessage, origin string) error {
			if admitted != tool {
				return misfit(tools.Conflict, "The page has replaced %s.", step.Tool)
			}
			return checkOrigin(step, origin)
		},
	})
	if step.Schema == "" && step.Tool == "tab_open" {
		p.tabs[step.Tab] = int(gjson.GetBytes(result.Data, "tab").Int())
	}
	return result
}

// fit turns a step into a call on the page as it is now.
func (p replay) fit(ctx context.Context, step RecipeStep) (tool *tools.Tool, args json.RawMessage, err error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	args = p.values.Args(step)
	if tool = p.Registry.Get(step.Tool); step.Schema == "" {
		if tool == nil || tool.Toolset == "" {
			return nil, nil, tools.Fail(tools.Unavailable, "This agent has no "+step.Tool+".", "Give it the toolsets that the recipe was saved with.")
		}
		if step.Tool == "tab_open" {
			origin, _ := p.URLs.Origin(gjson.GetBytes(args, "url").Str)
			return tool, args, checkOrigin(step, origin)
		}
	}
	tab, err := p.tab(ctx, step)
	if err != nil {
		return nil, nil, err
	}
	if step.Schema != "" {
		tool, err = p.pageTool(ctx, step, tab)
		return tool, args, err
	}
	if tab != 0 {
		args = withMembers(args, []string{fmt.Sprint(`"tab":`, tab)})
	}
	args, err = p.withRefs(ctx, step, args)
	return tool, args, err
}

// withRefs gives args the refs that the step's elements have now.
func (p replay) withRefs(ctx context.Context, step RecipeStep, args json.RawMessage) (_ json.RawMessage, err error) {
	member := func(name string, element *PageElement) []string {
		if element == nil || err != nil {
			return nil
		}
		var ref json.RawMessage
		ref, err = p.ref(ctx, *element, args)
		return []string{`"` + name + `":` + string(ref)}
	}
	added := append(member("ref", step.Element), member("to", step.To)...)
	if len(step.Fields) == 0 {
		return withMembers(args, added), err
	}
	var fields []string
	for i, field := range gjson.GetBytes(args, "fields").Array() {
		fields = append(fields, string(withMembers(json.RawMessage(field.Raw), member("ref", &step.Fields[i]))))
	}
	return withMembers(args, append(added, `"fields":[`+strings.Join(fields, ",")+`]`), "fields"), err
}

// tab finds a step's tab: the one that the recipe opened for it, or else the only one on its origin.
func (p replay) tab(ctx context.Context, step RecipeStep) (int, error) {
	if p.Pages.Tabs == nil || step.Tab == 0 {
		return 0, checkOrigin(step, p.embedOrigin(step))
	}
	open, err := p.Pages.Tabs.List(ctx)
	if err != nil {
		return 0, err
	}
	id, known := p.tabs[step.Tab]
	var found []int
	for _, tab := range open {
		if known && tab.ID == id && step.Origin != "" && tab.Origin != step.Origin {
			return 0, checkOrigin(step, tab.Origin)
		}
		if known && tab.ID == id || !known && tab.Origin == step.Origin {
			found = append(found, tab.ID)
		}
	}
	if len(found) != 1 {
		return 0, tools.Fail(tools.Conflict, fmt.Sprintf("The step needs its tab on %q, and %d could be it.", step.Origin, len(found)),
			"Keep one of the agent's tabs open there, or save a run that opens its own.")
	}
	p.tabs[step.Tab] = found[0]
	p.Pages.Tabs.Use(found[0])
	return found[0], nil
}

// embedOrigin is where a step without a tab would run. A WebMCP tool may be a frame's, and is found by its origin.
func (p replay) embedOrigin(step RecipeStep) string {
	if step.Schema != "" {
		return step.Origin
	}
	return p.Pages.Origin
}

func (p replay) pageTool(ctx context.Context, step RecipeStep, tab int) (*tools.Tool, error) {
	p.Pages.Sync(ctx)
	found := slices.DeleteFunc(p.Registry.List(policy.ActMode), func(tool *tools.Tool) bool {
		return tool.Source != "webmcp" || tool.Label != step.Tool || tool.Origin != step.Origin || p.Pages.TabOf(tool) != tab
	})
	switch {
	case len(found) == 0:
		return nil, misfit(tools.NotFound, "The page at %s has no tool %q.", step.Origin, step.Tool)
	case len(found) > 1:
		return nil, misfit(tools.Conflict, "The page has %d tools named %q.", len(found), step.Tool)
	case HashOf(found[0]) != step.Schema:
		return nil, misfit(tools.Conflict, "The schema of %q has changed.", step.Tool)
	}
	return found[0], nil
}

// ref finds an element anew, and returns its ref as JSON.
func (p replay) ref(ctx context.Context, element PageElement, args json.RawMessage) (json.RawMessage, error) {
	document, err := p.Pages.Document(ctx, args)
	if err != nil {
		return nil, err
	}
	wanted := p.values.Wanted(element)
	namesakes, err := document.Ask(ctx, pagetools.Request{Action: "find", Role: wanted.Role, Value: wanted.Name})
	if err != nil {
		return nil, err
	}
	ref, err := p.values.Pick(element, namesakes.Get("elements").Array())
	if err != nil {
		return nil, err
	}
	return tools.Encode(ref)
}
