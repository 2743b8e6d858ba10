package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

const (
	// DefaultTimeout is how long a tool may run. A question to the user starts it anew.
	DefaultTimeout = 2 * time.Minute
	// NoTimeout is for a tool that waits for a person or for another agent.
	NoTimeout = 1000 * time.Hour
	// grace is how long a stopped tool has to report what it did.
	grace = 50 * time.Millisecond
)

type outcome struct {
	data json.RawMessage
	err  error
}

// run runs an admitted call. It returns soon after a timeout or an abort, even
// if the tool does not.
func (p *passage) run(parent context.Context) (json.RawMessage, error) {
	timeout := cmp.Or(p.tool.Timeout, DefaultTimeout)
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	clock := time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) })
	defer clock.Stop()
	offClock := func(wait func() error) error {
		clock.Stop()
		defer clock.Reset(timeout)
		return wait()
	}

	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.gate.Scope, p.gate.Agent, p.ID))
	call := &Call{ID: p.ID, Args: p.Args, Room: p.Room, Files: p.gate.Files.View(ctx, p.guard(ctx, offClock)), Progress: func(update any) {
		if p.Progress != nil && ctx.Err() == nil {
			p.Progress(update)
		}
	}}
	call.Key = hex.EncodeToString(key[:16])
	call.Tools = func() []*Tool { return p.gate.Tools(p.gate.Mode()) }
	call.OffClock = offClock
	call.Origin = p.subject.Origin
	call.Reach = func(target string) error { return offClock(func() error { return p.reach(ctx, target) }) }
	call.Read = func(origin string) {
		if err := p.read(ctx, origin); err != nil {
			p.noting.Lock()
			defer p.noting.Unlock()
			p.unrecorded = err
		}
	}
	call.Confirm = func(reason string) error {
		// It asks as an act, so that a host which waves reads through does not answer for the user.
		return offClock(func() error { return p.obey(ctx, policy.Decision{Action: policy.Ask, Reason: reason}, policy.Act, "") })
	}
	done := make(chan outcome, 1)
	go func() { done <- p.tool.runSafely(ctx, call) }()

	var result outcome
	select {
	case result = <-done:
	case <-ctx.Done():
		select {
		case result = <-done:
		case <-time.After(grace):
			result.err = ctx.Err()
		}
	}
	if result.err == nil || ctx.Err() == nil {
		return result.data, result.err
	}
	failure := Fail(Interrupted, p.Tool+" was stopped while it ran.", "Call it again if it is still needed.")
	if errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		failure = Fail(Timeout, fmt.Sprintf("%s did not finish within %s.", p.Tool, timeout), "Ask for less at once.")
	}
	if p.tool.Effect == policy.Act || p.tool.Effect == policy.Write {
		failure.Retryable, failure.Hint = false, "Its outcome is unknown. Check what it did before you call it again."
	}
	return nil, failure
}

func (t *Tool) runSafely(ctx context.Context, call *Call) (result outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			result.err = Fail(Failed, fmt.Sprintf("%s crashed: %v", t.Name, cause), "Try other arguments or another tool, and tell the user.")
		}
	}()
	data, err := t.Run(ctx, call)
	if err != nil {
		return outcome{err: err}
	}
	result.data, result.err = Encode(data)
	return result
}

// guard enforces the mode and the path rules on each touch of a file.
func (p *passage) guard(ctx context.Context, offClock func(func() error) error) vfs.Guard {
	// A question is asked once in a call, however many files its rule covers.
	obey := func(decision policy.Decision, effect policy.Effect, path vfs.Path) error {
		if decision.Action != policy.Ask {
			return p.obey(ctx, decision, effect, path.String())
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		answer, asked := p.answers[decision.Reason]
		if !asked {
			answer = offClock(func() error { return p.obey(ctx, decision, effect, path.String()) })
			p.answers[decision.Reason] = answer
		}
		return answer
	}
	return func(path vfs.Path, access vfs.Access) error {
		if access != vfs.Write {
			decision := p.gate.Policy.Path(p.subject, path, policy.Read)
			if access == vfs.List && decision.Action != policy.Deny {
				return nil
			}
			if decision.Action != policy.Allow {
				if err := obey(decision, policy.Read, path); err != nil {
					return err
				}
			}
			if copyOf := p.gate.Sites.CopyOf; copyOf != nil {
				return p.read(ctx, copyOf(ctx, path))
			}
			return nil
		}
		if err := p.checkMode(policy.Write); err != nil {
			return err
		}
		// What a tool of another effect writes is judged as a write too.
		if writer := p.subject; writer.Effect != policy.Write {
			writer.Effect = policy.Write
			if err := obey(p.gate.Policy.Call(writer), policy.Write, path); err != nil {
				return err
			}
		}
		if err := obey(p.gate.Policy.Path(p.subject, path, policy.Write), policy.Write, path); err != nil {
			return err
		}
		return p.checkMode(policy.Write)
	}
}

// Is lets code that knows only io/fs tell a refusal from a failure.
func (e *Error) Is(target error) bool {
	return target == fs.ErrPermission && (e.Code == Denied || e.Code == NeedsApproval)
}
