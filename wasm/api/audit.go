package api

import (
	"context"

	"tabkeel/tools"
)

// AuditParams picks entries of the audit log.
type AuditParams struct {
	// Limit is how many of the newest to give. Without it, all.
	Limit int `json:"limit,omitempty"`
}

func (r *runtime) auditEntries(ctx context.Context, params AuditParams) ([]tools.AuditEntry, error) {
	return r.audit.Entries(ctx, params.Limit)
}
