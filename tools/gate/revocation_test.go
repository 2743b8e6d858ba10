package gate_test

import (
	"context"
	"testing"

	"tabkeel/tools"
	"tabkeel/tools/gate"
	"tabkeel/tools/policy"
)

// reopen gives the bench another agent on the same storage.
func (w *web) reopen() {
	w.Approvals = gate.NewApprovals(func(_ context.Context, request gate.ApprovalRequest) (gate.Verdict, error) {
		w.asked = append(w.asked, request)
		return w.verdict, nil
	}, w.trust)
}

func TestARevokedToolAsksAtOnce(t *testing.T) {
	for _, verdict := range []gate.Verdict{gate.Once, gate.Always} {
		for _, which := range [][2]string{{siteA, "find"}, {siteA, ""}, {"", "find"}, {"", ""}} {
			w := newWeb(t)
			w.verdict = verdict
			w.offer("find", siteA, "1", policy.Read, true)
			w.asks("act claim", "", "find", "{}")
			// Another tab has only the storage in common.
			elsewhere := gate.Trust{Records: w.trust.Records}
			if err := elsewhere.Revoke(t.Context(), siteB, "find"); err != nil {
				t.Fatal(err)
			}
			w.asks("", "", "find", "{}")
			if err := elsewhere.Revoke(t.Context(), which[0], which[1]); err != nil {
				t.Fatal(err)
			}
			w.asks("act claim", "", "find", "{}")
			w.asks("", "", "find", "{}")
		}
	}
}

func TestASiteThatIsGrantedAgainStartsWithNothingAllowed(t *testing.T) {
	for name, revokeAndGrant := range map[string]func(w *web, revoked *int64){
		"the browser tells of it": func(_ *web, revoked *int64) { *revoked++ },
		"a call meets it": func(w *web, _ *int64) {
			w.granted[siteA] = false
			w.asks("net site", tools.Denied, "look", to(siteA))
			w.granted[siteA] = true
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, revoked := newWeb(t), int64(5)
			w.trust.RevokedAt = func(_ context.Context, origin string) (int64, error) {
				return map[string]int64{siteA: revoked}[origin], nil
			}
			w.reopen()
			w.verdict = gate.Always
			w.offer("find", siteA, "1", policy.Read, true)
			w.asks("act claim", "", "find", "{}")
			w.asks("net a", "", "fetch", to(siteB))
			w.asks("net b", "", "fetch", to(siteA))
			w.asks("", "", "find", "{}")
			w.verdict = gate.No
			revokeAndGrant(w, &revoked)
			w.asks("act claim b", tools.Denied, "find", "{}")
			w.asks("net a", tools.Denied, "fetch", to(siteB))
			grants, _ := w.trust.List(t.Context())
			if pairs, _ := w.trust.Pairs(t.Context()); len(grants)+len(pairs) > 0 {
				t.Errorf("%v and %v are still listed", grants, pairs)
			}
		})
	}
}
