package api

import (
	"context"
	"slices"

	"tabkeel/tools/gate"
	"tabkeel/tools/policy"
	"tabkeel/tools/web"
	"tabkeel/vfs/records"
)

func (r *runtime) newSites(toolsets []string) *gate.Sites {
	r.readings = &readings{conversation: r.conversation, own: r.platform.Origin, instructions: r.instructions.known}
	sites := &gate.Sites{Own: r.platform.Origin, Isolate: r.web.Isolate == nil || *r.web.Isolate, Readings: r.readings, CopyOf: web.CopyOf}
	if slices.Contains(toolsets, web.Toolset) {
		sites.Links = &links{conversation: r.conversation, marks: map[string]bool{}, loaded: map[string]bool{}}
	}
	if r.web.Browser {
		sites.Granted = func(ctx context.Context, origin string) (bool, error) {
			granted, err := r.askBrowser(ctx, web.BrowserRequest{Op: "granted", Origin: origin})
			return granted.Raw == "true", err
		}
	}
	return sites
}

func (r *runtime) newTrust(store records.Store) gate.Trust {
	trust := gate.Trust{Records: store, Workspace: r.workspace.ID}
	if r.web.Browser {
		trust.RevokedAt = func(ctx context.Context, origin string) (int64, error) {
			at, err := r.askBrowser(ctx, web.BrowserRequest{Op: "revokedAt", Origin: origin})
			return at.Int(), err
		}
	}
	return trust
}

// OriginParams names an origin.
type OriginParams struct {
	Origin string `json:"origin"`
}

func (*runtime) isPrivate(_ context.Context, params OriginParams) (bool, error) {
	return policy.Private(params.Origin), nil
}

// UnpairParams picks pairs. A field that is left out stands for any.
type UnpairParams struct {
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

func (r *runtime) listPairs(ctx context.Context, _ Nothing) ([]gate.Pair, error) {
	return r.trust.Pairs(ctx)
}

func (r *runtime) revokePairs(ctx context.Context, params UnpairParams) (Nothing, error) {
	return Nothing{}, r.trust.Unpair(ctx, params.From, params.To)
}
