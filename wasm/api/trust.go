package api

import (
	"context"
	"encoding/json"

	"tabkeel/tools/gate"
)

// RevokeParams picks grants. A field that is left out stands for any.
type RevokeParams struct {
	Origin string `json:"origin,omitempty"`
	Tool   string `json:"tool,omitempty"`
}

func (r *runtime) listTrust(ctx context.Context, _ Nothing) ([]gate.Grant, error) {
	return r.trust.List(ctx)
}

func (r *runtime) revokeTrust(ctx context.Context, params RevokeParams) (Nothing, error) {
	return Nothing{}, r.trust.Revoke(ctx, params.Origin, params.Tool)
}

func (r *runtime) approver(available bool) gate.Approver {
	if !available {
		return nil
	}
	return func(ctx context.Context, request gate.ApprovalRequest) (gate.Verdict, error) {
		answer, err := hostApprove.ask(ctx, r.platform.Host, request)
		return verdictOf(answer), err
	}
}

func verdictOf(answer json.RawMessage) gate.Verdict {
	return map[string]gate.Verdict{"true": gate.Once, `"always"`: gate.Always}[string(answer)]
}
