package api

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"tabkeel/tools"
	agenttools "tabkeel/tools/agent"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
	"tabkeel/wasm/window"
)

// instructions is what was last read from the files that instruct the agent.
type instructions struct {
	mu      sync.Mutex
	persona string
	facts   []window.Fact
}

// known gives the facts as they were last read, or none.
func (i *instructions) known() []window.Fact {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.facts
}

// InstructionsName names the persona or the memory.
type InstructionsName struct {
	Name agenttools.Own `json:"name" jsonschema:"enum=persona,enum=memory"`
}

// InstructionsParams replaces the persona or the memory.
type InstructionsParams struct {
	InstructionsName
	// Text is a pointer so that leaving it out erases nothing.
	Text *string `json:"text"`
}

func (n InstructionsName) check() error {
	if n.Name != agenttools.Persona && n.Name != agenttools.Memory {
		return invalid(fmt.Sprintf("There are no instructions named %q.", n.Name), `Use "persona" or "memory".`)
	}
	return nil
}

func (r *runtime) getInstructions(ctx context.Context, params InstructionsName) (string, error) {
	if err := params.check(); err != nil {
		return "", err
	}
	return params.Name.Read(r.files.View(ctx, nil))
}

func (r *runtime) setInstructions(ctx context.Context, params InstructionsParams) (Nothing, error) {
	switch err := params.check(); {
	case err != nil:
		return Nothing{}, err
	case params.Text == nil:
		return Nothing{}, invalid("The text is missing.", `Give a string, or "" to clear it.`)
	case len(*params.Text) > agenttools.MaxOwnBytes:
		return Nothing{}, tools.Fail(tools.TooLarge, fmt.Sprintf("The %s is over the limit of %d KiB.", params.Name, agenttools.MaxOwnBytes>>10),
			"Shorten it. Long instructions fit in a skill.")
	case strings.ContainsRune(*params.Text, 0):
		return Nothing{}, invalid("The text holds a NUL character.", "Give plain text.")
	}
	if err := r.files.View(ctx, nil).Apply(vfs.Edit{Path: params.Name.Path(), Data: []byte(*params.Text)}); err != nil {
		return Nothing{}, err
	}
	if params.Name == agenttools.Persona {
		r.readPersona(context.WithoutCancel(ctx))
	}
	return Nothing{}, nil
}

// readPersona is not called for each run: the persona is in the stable layer.
func (r *runtime) readPersona(ctx context.Context) {
	persona := agenttools.Persona.Prompt(r.viewAs(ctx, "read"), agenttools.MaxOwnBytes)
	r.instructions.mu.Lock()
	defer r.instructions.mu.Unlock()
	r.instructions.persona = persona
}

func (r *runtime) persona() string {
	r.instructions.mu.Lock()
	defer r.instructions.mu.Unlock()
	return r.instructions.persona
}

// readInstructions is called as a run begins.
func (r *runtime) readInstructions(ctx context.Context) []window.Fact {
	// In bytes, which makes each part about an eighth of the window at most.
	room := r.window.Fill().Window / 2
	view := r.viewAs(ctx, "read")
	facts := []window.Fact{
		{ID: "memory", Text: agenttools.Memory.Prompt(view, room)},
		{ID: "agents.md", Text: agenttools.ProjectPrompt(view, room)},
		{ID: "skills"},
	}
	if tool := r.registry.Get("skill"); tool != nil && tool.Toolset == agenttools.Toolset {
		facts[2].Text = agenttools.SkillsPrompt(r.findSkills(ctx), room)
	}
	r.instructions.mu.Lock()
	defer r.instructions.mu.Unlock()
	r.instructions.facts = facts
	return facts
}

// instructionFacts are the memory, AGENTS.md and the skills as the run found them.
func (r *runtime) instructionFacts(ctx context.Context) []window.Fact {
	facts := r.instructions.known()
	if facts == nil {
		return r.readInstructions(context.WithoutCancel(ctx)) // The host started a sub-agent before any run.
	}
	return facts
}

func (r *runtime) findSkills(ctx context.Context) []agenttools.Skill {
	return agenttools.FindSkills(r.viewAs(ctx, "skill"))
}

func (r *runtime) skills(ctx context.Context, _ Nothing) ([]agenttools.Skill, error) {
	return r.findSkills(ctx), ctx.Err()
}

// viewAs reads what a tool could read without a question to the user.
func (r *runtime) viewAs(ctx context.Context, tool string) *vfs.View {
	subject := policy.Subject{Tool: tool, Effect: policy.Read}
	refused := r.policy.Call(subject).Action == policy.Deny
	return r.files.View(ctx, func(path vfs.Path, access vfs.Access) error {
		action := r.policy.Path(subject, path, policy.Read).Action
		switch {
		// A host that refuses read guards the user's files, not the persona and the memory.
		case action == policy.Deny, refused && (path.Store == vfs.Workspace || tool == "skill"):
			return fs.ErrPermission
		case action == policy.Allow, access == vfs.List:
			return nil
		}
		return tools.Fail(tools.Denied, "reading it needs the user's approval", "Use "+tool+", which asks.")
	})
}
