package subagent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

const (
	toolset = "agent"
	// maxTask is in bytes. A task travels with each event.
	maxTask = 100_000
)

// Instructions are added to a child's system prompt.
const Instructions = `You are a sub-agent: another agent gave you this task, and you cannot ask it or the user anything. It sees only your last reply, so make that a full report of what you found or changed, with paths.`

type startArgs struct {
	Task       string      `json:"task" jsonschema_description:"All it needs: it sees nothing of this conversation"`
	Mode       policy.Mode `json:"mode,omitempty" jsonschema:"enum=plan,enum=act" jsonschema_description:"plan is read-only"`
	Background bool        `json:"background,omitempty" jsonschema_description:"Return now, report later"`
}

type controlArgs struct {
	Action  string `json:"action" jsonschema:"enum=status,enum=send,enum=stop,enum=resume"`
	ID      string `json:"id,omitempty"`
	Message string `json:"message,omitempty"`
}

// Tools returns subagent and subagent_control.
func Tools(team *Team) []*tools.Tool {
	return []*tools.Tool{
		tools.New(tools.Tool{
			Name: "subagent", Toolset: toolset, Effect: policy.Read, Timeout: tools.NoTimeout,
			Description: "Give a large, separate task to an agent with a fresh context, and get its report. Several in one reply run at once.",
		}, func(ctx context.Context, call *tools.Call, args startArgs) (any, error) {
			return team.start(ctx, call.ID, args)
		}),
		tools.New(tools.Tool{
			Name: "subagent_control", Toolset: toolset, Effect: policy.Read,
			Description: "Check, message, stop or resume a sub-agent. status without id lists all.",
		}, func(ctx context.Context, _ *tools.Call, args controlArgs) (any, error) {
			return team.direct(ctx, args)
		}),
	}
}

func (t *Team) start(ctx context.Context, callID string, args startArgs) (any, error) {
	if strings.TrimSpace(args.Task) == "" {
		return nil, tools.Fail(tools.InvalidArguments, "The task is empty.", "Say what the sub-agent should do and report.")
	}
	if len(args.Task) > maxTask {
		return nil, tools.Fail(tools.TooLarge, fmt.Sprintf("The task is over the limit of %d bytes.", maxTask), "Put the material in a file, and give its path.")
	}
	r := record{Subagent: Subagent{ID: tools.NewID()[:8], Task: args.Task, Mode: t.config.Gate.Mode(), CallID: callID}, Background: args.Background}
	if args.Mode == policy.PlanMode {
		r.Mode = args.Mode
	}
	if messages := t.config.Conversation.Messages(); len(messages) > 0 {
		r.After = messages[len(messages)-1].ID
	}
	c, err := t.add(ctx, r)
	if err != nil {
		return nil, err
	}
	if !args.Background {
		<-c.done
	}
	return c.answer(), nil
}

func (t *Team) add(ctx context.Context, r record) (*child, error) {
	t.control.Lock()
	defer t.control.Unlock()
	ids, err := IDs(ctx, t.config.Conversation)
	if err != nil {
		return nil, err
	}
	r.Number = len(ids) + 1
	return t.launch(ctx, "", r, "")
}

func (c *child) answer() outcome { return outcomeOf(c.snapshot().Subagent) }

func (t *Team) direct(ctx context.Context, args controlArgs) (any, error) {
	if args.Message = strings.TrimSpace(args.Message); args.Action == "send" && args.Message == "" {
		return nil, tools.Fail(tools.InvalidArguments, "send needs a message.", "Give message.")
	}
	// The child may have been started in another tab.
	if _, err := t.config.Conversation.Sync(ctx); err != nil {
		return nil, err
	}
	answer, stopping, err := t.apply(ctx, args)
	if stopping != nil {
		<-stopping.done
		return stopping.answer(), nil
	}
	return answer, err
}

// apply returns the answer, or else a child to wait for once control is let go.
func (t *Team) apply(ctx context.Context, args controlArgs) (answer any, stopping *child, err error) {
	t.control.Lock()
	defer t.control.Unlock()
	all, err := t.records(ctx)
	if err != nil {
		return nil, nil, err
	}
	if args.Action == "status" && args.ID == "" {
		return overview(all), nil, nil
	}
	i := slices.IndexFunc(all, func(r record) bool { return r.ID == args.ID })
	if i < 0 {
		return nil, nil, tools.Fail(tools.NotFound, fmt.Sprintf("There is no sub-agent with the id %q.", oneLine(args.ID)), `Use action "status" without id to list them.`)
	}
	r, c := all[i], t.live[args.ID]
	switch {
	case args.Action == "status", args.Action == "stop" && !r.State.active():
	case !r.State.active():
		r.Background = true
		if c, err = t.launch(ctx, r.State, r, args.Message); err != nil {
			return nil, nil, err
		}
		r = c.snapshot()
	case c == nil:
		err = tools.Fail(tools.Conflict, "Sub-agent "+r.ID+" is running in another tab.", "Control it there, or wait for it to end.")
	case args.Action == "stop":
		c.cancel(errStopped)
		return nil, c, nil
	case args.Message != "":
		err = c.send(ctx, args.Message)
	}
	return outcomeOf(r.Subagent), nil, err
}

func overview(all []record) any {
	list := make([]outcome, len(all))
	for i, r := range all {
		list[i] = outcomeOf(r.Subagent)
		list[i].Text, list[i].Hint = "", ""
	}
	return struct {
		Subagents []outcome `json:"subagents"`
	}{list}
}
