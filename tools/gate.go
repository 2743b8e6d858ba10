package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tabkeel/tools/policy"
	"tabkeel/tools/seen"
	"tabkeel/vfs"
)

// Caller is who makes a call.
type Caller string

// The callers.
const (
	ByModel    Caller = "model"
	ByHost     Caller = "host"
	BySubagent Caller = "subagent"
	// ByOutside is another agent, such as the browser's own.
	ByOutside Caller = "outside"
)

// Invocation is a call on its way to the gate. Nothing in it is trusted.
type Invocation struct {
	ID     string
	Tool   string
	Args   json.RawMessage
	Caller Caller
	// Room is the most bytes that the caller can take, or 0 for no limit.
	Room int
	// Seen is what the calling model knows of files, or nil.
	Seen *seen.Memory
	// Admitted, if set, is told what is about to run once nothing is left to ask. An error ends the call.
	Admitted func(tool *Tool, args json.RawMessage, origin string) error
	// Progress may be nil.
	Progress func(update any)
}

func (i Invocation) byModel() bool { return i.Caller == ByModel || i.Caller == BySubagent }

// Files opens guarded views of the stores.
type Files interface {
	View(ctx context.Context, guard vfs.Guard) *vfs.View
}

// Gate is the one way to run a tool.
type Gate struct {
	Registry  *Registry
	Policy    *policy.Policy
	Approvals *Approvals
	Files     Files
	Sites     *Sites
	// Mode is read at each step, since the user may change it during a call.
	Mode  func() policy.Mode
	Audit Audit
	// Scope is what the ids of calls are unique in.
	Scope string
	// Agent is the id of the sub-agent that this gate serves, or "".
	Agent string
	// Offers, if set, narrows the registry to the tools that this caller has.
	Offers func(*Tool) bool
}

// passage is one call's way through the gate.
type passage struct {
	Invocation
	gate    *Gate
	tool    *Tool
	subject policy.Subject
	// approved is the plan that the user was shown.
	approved any
	// given says that the call sends only an address that a page gave or the user typed.
	given bool
	// sawFiles says that its result may tell of the user's files, and listed that its error may, as in "did you mean".
	sawFiles, listed atomic.Bool

	// mu lets one question about a path be open at a time, and guards answers.
	mu      sync.Mutex
	answers map[string]error

	started time.Time
	write   func(context.Context, AuditEntry) error
	// noting guards the fields below.
	noting sync.Mutex
	rule   string
	answer Answer
	// reached is the last origin that the call was led on to.
	reached string
	// unrecorded is why something that the call read could not be counted.
	unrecorded error
}

// Call validates the arguments, checks the mode and the policy, asks where it
// must, and runs the tool. Every outcome is an envelope.
func (g *Gate) Call(ctx context.Context, invocation Invocation) Envelope {
	p := &passage{Invocation: invocation, gate: g, answers: map[string]error{}, started: time.Now(), write: g.Audit.Open()}
	envelope, outcome := p.pass(ctx), "ok"
	if !envelope.OK {
		outcome = string(envelope.Error.Code)
		if rule := envelope.Error.rule; rule != "" {
			p.decided(rule, "")
		}
	}
	// The call has happened, so its caller must hear the outcome even if storage is full.
	_ = p.audit(ctx, outcome)
	return envelope
}

func (p *passage) pass(ctx context.Context) Envelope {
	if err := p.admit(ctx); err != nil {
		return Failure(err)
	}
	// What can change something is on record before it starts, in case the page dies.
	if p.tool.Effect != policy.Read {
		if err := p.audit(ctx, "unknown"); err != nil {
			return Failure(fmt.Errorf("%s did not run, since it could not be recorded: %w", p.Tool, err))
		}
		if ctx.Err() != nil {
			return Failure(errNotStarted())
		}
	}
	data, err := p.run(ctx)
	if p.sawFiles.Load() || err != nil && p.listed.Load() {
		err = cmp.Or(p.read(ctx, policy.Workspace), err)
	}
	p.noting.Lock()
	defer p.noting.Unlock()
	envelope := Envelope{OK: true, Data: data}
	if err = cmp.Or(p.unrecorded, err); err != nil {
		envelope = Failure(err)
	}
	envelope.Origin = cmp.Or(p.reached, p.subject.Origin)
	p.noteLinks(ctx, envelope)
	return envelope
}

// Tools returns the tools that this gate offers in a mode.
func (g *Gate) Tools(mode policy.Mode) []*Tool {
	return slices.DeleteFunc(g.Registry.List(mode), func(tool *Tool) bool { return !g.offers(tool) })
}

func (g *Gate) offers(tool *Tool) bool { return tool != nil && (g.Offers == nil || g.Offers(tool)) }

// Listed returns the tools whose definitions go into a request.
func (g *Gate) Listed(mode policy.Mode) []*Tool {
	crowded := g.Registry.Crowded()
	return slices.DeleteFunc(g.Tools(mode), func(tool *Tool) bool { return crowded && tool.Toolset == "" })
}

// Effect returns the effect that a call would have, or "" if it names no tool.
func (g *Gate) Effect(invocation Invocation) policy.Effect {
	invocation, _ = g.forward(invocation) // One that is invalid runs nothing.
	if tool := g.Registry.Get(invocation.Tool); g.offers(tool) {
		return tool.Effect
	}
	return ""
}
