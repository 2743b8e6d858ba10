package gate

import (
	"context"
	"crypto/sha256"
	"fmt"

	"tabkeel/tools/policy"
)

// revocationPrefix ends in the stored format's version. Each revocation leaves a new value under it, by
// which every open agent, in any tab, sees that a yes that it remembers has been taken back.
const revocationPrefix = "revoked/1/"

// The key is a hash, so that it keeps no list of sites.
func revocationKey(origin, tool string) string {
	return fmt.Sprintf("%s%.12x", revocationPrefix, sha256.Sum256(fmt.Appendf(nil, "%q %q", origin, tool)))
}

// revocations gives a text that changes whenever the tool or its origin is revoked. It is "" if that cannot be told.
func (t Trust) revocations(ctx context.Context, origin, tool string) string {
	site, err := t.siteRevoked(ctx, origin)
	state := fmt.Sprint(site)
	for _, key := range []string{revocationKey("", ""), revocationKey(origin, ""), revocationKey("", tool), revocationKey(origin, tool)} {
		var stored []byte
		if err == nil {
			stored, err = t.Records.Get(ctx, key)
		}
		state += " " + string(stored)
	}
	if err != nil {
		return ""
	}
	return state
}

// siteRevoked gives a number that changes whenever the browser's grant of one of the origins is taken back.
func (t Trust) siteRevoked(ctx context.Context, origins ...string) (sum int64, err error) {
	for _, origin := range origins {
		if t.RevokedAt != nil && policy.OnWeb(origin) {
			at, err := t.RevokedAt(ctx, origin)
			if err != nil {
				return 0, err
			}
			sum += at
		}
	}
	return sum, nil
}

// ForgetSite ends all that was allowed for an origin that is not granted, so that granting it again revives nothing.
func (t Trust) ForgetSite(ctx context.Context, origin string) error {
	if err := t.Revoke(ctx, origin, ""); err != nil {
		return err
	}
	if err := t.Unpair(ctx, origin, ""); err != nil {
		return err
	}
	return t.Unpair(ctx, "", origin)
}
