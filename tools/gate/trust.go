package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"time"

	"tabkeel/tools"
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

// storedGrant holds only while the site's revocation is the one that it was given after.
type storedGrant struct {
	Grant
	Revoked int64 `json:"revoked,omitempty"`
}

// Trust keeps the grants of every workspace of this site.
type Trust struct {
	Records records.Store
	// Workspace is the id of the one whose files this agent reads.
	Workspace string
	// RevokedAt asks the browser when it last took back an origin's grant, or 0. It is nil without one.
	RevokedAt func(ctx context.Context, origin string) (int64, error)
}

func grantKey(origin, tool string) string {
	return trustPrefix + url.PathEscape(origin) + "/" + url.PathEscape(tool)
}

func (t Trust) readGrant(ctx context.Context, stored []byte) (_ Grant, live bool) {
	var grant storedGrant
	if json.Unmarshal(stored, &grant) != nil || grant.Expires <= time.Now().UnixMilli() {
		return Grant{}, false
	}
	revoked, err := t.siteRevoked(ctx, grant.Origin)
	return grant.Grant, err == nil && revoked == grant.Revoked
}

// holds is false if storage fails, and the user is then asked.
func (t Trust) holds(ctx context.Context, tool *tools.Tool) (holds, changed bool) {
	stored, _ := t.Records.Get(ctx, grantKey(tool.Origin, tool.Label))
	grant, live := t.readGrant(ctx, stored)
	return live && grant.Fingerprint == tool.Fingerprint, live && grant.Fingerprint != tool.Fingerprint
}

func (t Trust) grant(ctx context.Context, tool *tools.Tool) error {
	revoked, err := t.siteRevoked(ctx, tool.Origin)
	if err != nil {
		return err
	}
	encoded, err := tools.Encode(storedGrant{Grant{tool.Origin, tool.Label, tool.Fingerprint, time.Now().Add(TrustLasts).UnixMilli()}, revoked})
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
		if grant, live := t.readGrant(ctx, record.Value); live {
			grants = append(grants, grant)
		}
	}
	return grants, err
}

// Revoke ends the grants of an origin and a tool, and each yes that an open agent remembers for them. An empty one stands for any.
func (t Trust) Revoke(ctx context.Context, origin, tool string) error {
	stored, err := t.Records.Scan(ctx, trustPrefix)
	if err != nil {
		return err
	}
	ops := []records.Op{records.Put(revocationKey(origin, tool), fmt.Append(nil, rand.Int64()))}
	for _, record := range stored {
		var grant Grant
		if json.Unmarshal(record.Value, &grant) == nil && (origin == "" || origin == grant.Origin) && (tool == "" || tool == grant.Tool) {
			ops = append(ops, records.Delete(record.Key))
		}
	}
	return t.Records.Commit(ctx, ops...)
}
