package api

import (
	"context"
	"fmt"

	"tabkeel/tools/gate"
	"tabkeel/wasm/audit"
)

// AuditParams picks entries of the audit log.
type AuditParams struct {
	// Limit is how many of the newest to give. Without it, all.
	Limit int `json:"limit,omitempty"`
}

func (r *runtime) auditEntries(ctx context.Context, params AuditParams) ([]gate.AuditEntry, error) {
	return r.audit.Entries(ctx, params.Limit)
}

func auditNotice(loss audit.Loss) Notice {
	return Notice{"audit_failed", fmt.Sprintf(
		"The audit log lacks %d of this agent's calls: %v.", loss.Calls, loss.Cause)}
}
