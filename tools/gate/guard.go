package gate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

// guard enforces the mode and the path rules on each touch of a file.
func (p *pendingCall) guard(ctx context.Context, offClock func(func() error) error) vfs.Guard {
	// A question is asked once in a call, however many files its rule covers.
	enforce := func(decision policy.Decision, effect policy.Effect, path vfs.Path) error {
		if decision.Action != policy.Ask {
			return p.enforce(ctx, decision, effect, path.String())
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		answer, asked := p.answers[decision.Reason]
		if !asked {
			answer = offClock(func() error { return p.enforce(ctx, decision, effect, path.String()) })
			p.answers[decision.Reason] = answer
		}
		return answer
	}
	return func(path vfs.Path, access vfs.Access) error {
		if access != vfs.Write {
			decision := p.gate.Policy.Path(p.subject, path, policy.Read)
			if access == vfs.List && decision.Action != policy.Deny {
				// A name is the user's data too, but a tool that writes only looks for its place.
				if path.Store != vfs.Agent && p.tool.Effect == policy.Write {
					p.listed.Store(true)
				} else if path.Store != vfs.Agent {
					p.sawFiles.Store(true)
				}
				return nil
			}
			if decision.Action != policy.Allow {
				if err := enforce(decision, policy.Read, path); err != nil {
					return err
				}
			}
			return p.countFileAsRead(ctx, path)
		}
		if err := p.checkMode(policy.Write); err != nil {
			return err
		}
		// What a tool of another effect writes is judged as a write too.
		if writer := p.subject; writer.Effect != policy.Write {
			writer.Effect = policy.Write
			if err := enforce(p.gate.Policy.Call(writer), policy.Write, path); err != nil {
				return err
			}
		}
		if err := enforce(p.gate.Policy.Path(p.subject, path, policy.Write), policy.Write, path); err != nil {
			return err
		}
		return p.checkMode(policy.Write)
	}
}

// unasked is guard for what may never be needed. It knows the answers that this call has had, and puts no question.
func (p *pendingCall) unasked(ctx context.Context) vfs.Guard {
	withheld := tools.Fail(tools.NeedsApproval, "This needs a question.", "")
	judge := func(decision policy.Decision, path vfs.Path) error {
		if decision.Action != policy.Ask {
			return p.enforce(ctx, decision, policy.Read, path.String())
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		if answer, asked := p.answers[decision.Reason]; asked {
			return answer
		}
		return withheld
	}
	return func(path vfs.Path, access vfs.Access) error {
		if access == vfs.Write {
			writer := p.subject
			writer.Effect = policy.Write
			return cmp.Or(p.checkMode(policy.Write), judge(p.gate.Policy.Call(writer), path), judge(p.gate.Policy.Path(p.subject, path, policy.Write), path))
		}
		decision := p.gate.Policy.Path(p.subject, path, policy.Read)
		if access == vfs.Read || decision.Action == policy.Deny {
			if err := judge(decision, path); err != nil {
				return err
			}
		}
		// A fetched page's copy would count as a reading of its site.
		if copyOf := p.gate.Sites.CopyOf; access == vfs.Read && copyOf != nil && copyOf(ctx, path) != "" {
			return withheld
		}
		// The code that gets it may print it.
		if access == vfs.Read || path.Store != vfs.Agent {
			p.sawFiles.Store(true)
		}
		return nil
	}
}

// countFileAsRead counts a file as read: a fetched page's copy as its site, and any other as the workspace.
// That holds for the agent's own files too, since an earlier conversation may have copied anything there.
func (p *pendingCall) countFileAsRead(ctx context.Context, path vfs.Path) error {
	if copyOf := p.gate.Sites.CopyOf; copyOf != nil {
		if origin := copyOf(ctx, path); origin != "" {
			return p.countAsRead(ctx, origin)
		}
	}
	if p.sawFiles.Load() {
		return nil
	}
	// Making a new file shows nothing. A tool that only reads may find a file that is gone, in the history.
	if path.Store == vfs.Agent || p.tool.Effect == policy.Write {
		if info, err := p.gate.Files.View(ctx, nil).Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			return nil
		}
	}
	p.sawFiles.Store(true)
	return nil
}
