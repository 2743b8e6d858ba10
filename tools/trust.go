package tools

import (
	"context"
	"encoding/json"
	"net/url"
	"time"

	"tabkeel/vfs/records"
)

const (
	// TrustLasts is how long "always allow" holds.
	TrustLasts = 30 * 24 * time.Hour
	// trustPrefix ends in the stored format's version.
	trustPrefix = "trust/1/"
)

// Grant is one "always allow".
type Grant struct {
	Origin string `json:"origin"`
	// Tool is the tool's own name.
	Tool string `json:"tool"`
	// Fingerprint is the hash of the definition that the user allowed.
	Fingerprint string `json:"fingerprint"`
	// Expires is in milliseconds since 1970.
	Expires int64 `json:"expires"`
}

// Trust keeps the grants of every workspace of this site.
type Trust struct{ Records records.Store }

func grantKey(origin, tool string) string {
	return trustPrefix + url.PathEscape(origin) + "/" + url.PathEscape(tool)
}

func readGrant(stored []byte) (grant Grant, live bool) {
	err := json.Unmarshal(stored, &grant)
	return grant, err == nil && grant.Expires > time.Now().UnixMilli()
}

// holds is false if storage fails, and the user is then asked.
func (t Trust) holds(ctx context.Context, tool *Tool) (holds, changed bool) {
	stored, _ := t.Records.Get(ctx, grantKey(tool.Origin, tool.Label))
	grant, live := readGrant(stored)
	return live && grant.Fingerprint == tool.Fingerprint, live && grant.Fingerprint != tool.Fingerprint
}

func (t Trust) grant(ctx context.Context, tool *Tool) error {
	encoded, err := Encode(Grant{tool.Origin, tool.Label, tool.Fingerprint, time.Now().Add(TrustLasts).UnixMilli()})
	if err != nil {
		return err
	}
	return t.Records.Commit(ctx, records.Put(grantKey(tool.Origin, tool.Label), encoded))
}

// List returns the grants that have not expired.
func (t Trust) List(ctx context.Context) ([]Grant, error) {
	stored, err := t.Records.Scan(ctx, trustPrefix)
	grants := []Grant{}
	for _, record := range stored {
		if grant, live := readGrant(record.Value); live {
			grants = append(grants, grant)
		}
	}
	return grants, err
}

// Revoke ends the grants of an origin and a tool. An empty one stands for any.
func (t Trust) Revoke(ctx context.Context, origin, tool string) error {
	grants, err := t.List(ctx)
	if err != nil {
		return err
	}
	var ops []records.Op
	for _, grant := range grants {
		if (origin == "" || origin == grant.Origin) && (tool == "" || tool == grant.Tool) {
			ops = append(ops, records.Delete(grantKey(grant.Origin, grant.Tool)))
		}
	}
	return t.Records.Commit(ctx, ops...)
}
