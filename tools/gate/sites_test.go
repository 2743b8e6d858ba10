package gate_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/gate"
	"tabkeel/tools/policy"
	"tabkeel/vfs/vfstest"
)

const (
	siteA = "https://a.example"
	siteB = "https://b.example"
	siteC = "https://c.example"
	home  = "http://192.168.0.1"
)

// web is a bench with a browser, in which the three sites are granted. Its tools reach nothing.
type web struct {
	*bench
	trust   gate.Trust
	verdict gate.Verdict
	granted map[string]bool
	full    error

	mu   sync.Mutex
	read []string
}

type visitArgs struct {
	To       string `json:"to"`
	Redirect string `json:"redirect,omitempty"`
	Also     string `json:"also,omitempty"`
	Fail     bool   `json:"fail,omitempty"`
}

func newWeb(t *testing.T, rules ...policy.Rule) *web {
	w := &web{bench: newBench(t, nil, rules...), verdict: gate.Once, granted: map[string]bool{siteA: true, siteB: true, siteC: true}}
	w.trust = gate.Trust{Records: vfstest.New(t, nil).Config.Records}
	w.Approvals = gate.NewApprovals(func(_ context.Context, request gate.ApprovalRequest) (gate.Verdict, error) {
		w.asked = append(w.asked, request)
		return w.verdict, nil
	}, w.trust)
	w.Sites = &gate.Sites{Own: "https://app.example", Isolate: true, Readings: w,
		Granted: func(_ context.Context, origin string) (bool, error) { return w.granted[origin], nil }}
	for name, effect := range map[string]policy.Effect{"fetch": policy.Net, "look": policy.Read, "click": policy.Act} {
		w.add(tools.New(tools.Tool{Name: name, Effect: effect, Toolset: "web", Destination: func(args json.RawMessage) (string, error) {
			return w.Policy.URLs.Origin(gjson.GetBytes(args, "to").Str)
		}}, visit))
	}
	return w
}

func visit(_ context.Context, call *tools.Call, args visitArgs) (string, error) {
	call.Read(args.Also)
	if args.Fail {
		return "", errors.New("the site's own words")
	} else if args.Redirect != "" {
		return "", call.Reach(args.Redirect)
	}
	return call.Origin, nil
}

func (w *web) List(context.Context) ([]string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.read), nil
}

func (w *web) Add(_ context.Context, origin string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.full == nil && !slices.Contains(w.read, origin) {
		w.read = append(w.read, origin)
	}
	return w.full
}

func (w *web) offer(name, origin, fingerprint string, effect policy.Effect, thirdParty bool) *tools.Tool {
	tool := tools.New(tools.Tool{Name: name, Label: name, Origin: origin, Fingerprint: fingerprint, Effect: effect, ThirdParty: thirdParty}, w.probe)
	w.add(tool)
	return tool
}

func to(origin string) string { return `{"to":"` + origin + `"}` }

// asks makes a call, and checks its code and, in short, the questions that it raised.
func (w *web) asks(questions string, code tools.Code, tool, args string) {
	w.t.Helper()
	w.asked = nil
	w.expect(code, tool, args)
	var got []string
	for _, request := range w.asked {
		words := []string{string(request.Effect)}
		for i, set := range []bool{request.Site, request.Private, request.Claim} {
			if set {
				words = append(words, []string{"site", "private", "claim"}[i])
			}
		}
		got = append(got, strings.Join(append(words, request.From...), " "))
	}
	if joined := strings.NewReplacer("https://", "", ".example", "").Replace(strings.Join(got, "; ")); joined != questions {
		w.t.Fatalf("%s(%s) asked %q, want %q", tool, args, joined, questions)
	}
}

func (w *web) recorded(rule string, answer gate.Answer) {
	w.t.Helper()
	if last := w.audited[len(w.audited)-1]; !strings.Contains(last.Rule, rule) || last.Approval != answer {
		w.t.Errorf("the audit has %q, %q; want %q, %q", last.Rule, last.Approval, rule, answer)
	}
}

func TestOnlyTheBrowsersGrantOpensASite(t *testing.T) {
	for _, rules := range [][]policy.Rule{nil, {{Action: "allow"}, {Action: "allow", Origin: siteA}}} {
		w := newWeb(t, append(rules, policy.Rule{Action: "deny", Origin: siteB})...)
		w.asks("", "", "fetch", to(siteA))
		w.granted[siteA] = false
		w.asks("net site", "", "fetch", to(siteA))
		w.recorded(siteA+" is not granted", gate.Approved)
		w.asks("net site", "", "fetch", to(siteA))
		w.asks("net site", "", "look", to(siteA))
		w.asks("", tools.Denied, "fetch", to(siteB))
		w.Sites.Granted = func(context.Context, string) (bool, error) { return true, errors.New("gone") }
		w.asks("", tools.Failed, "fetch", to(siteA))
	}
}

func TestPrivateAddressesNeedTheirOwnGrant(t *testing.T) {
	wide := []policy.Rule{{Action: "allow"}, {Action: "allow", Origin: "http://*"}}
	w := newWeb(t, wide...)
	w.Sites.Own = "http://localhost:8080"
	w.asks("net site private", "", "fetch", to("http://0xc0a80001"))
	w.granted[home] = true
	w.asks("", "", "fetch", to(home))
	w.asks("act private", "", "click", to(home))
	w.Sites.Granted = nil
	w.asks("", "", "click", to(home))
	w.Sites.Own = "https://app.example"
	w.asks("net private", "", "fetch", to(home))
	w.asks("", "", "fetch", to(home))

	w = newWeb(t, policy.Rule{Action: "allow", Origin: home + "/"})
	w.Sites.Granted = nil
	w.asks("", "", "fetch", to(home))
}

func TestSendingElsewhereAsksWhateverAllowsTheTool(t *testing.T) {
	w := newWeb(t, policy.Rule{Action: "allow"})
	w.offer("lookup", siteC, "1", policy.Read, false)
	w.asks("", tools.Failed, "fetch", `{"to":"`+siteA+`","fail":true}`)
	w.asks("", "", "click", to(siteA))
	w.verdict = gate.No
	w.asks("net a", tools.Denied, "fetch", to(siteB+"/?q=secret"))
	w.recorded("the conversation has read "+siteA, gate.Declined)
	w.asks("act a", tools.Denied, "click", to(siteB))
	w.asks("net a", tools.Denied, "lookup", "{}")
	w.asks("", "", "fetch", to(siteA))
	w.asks("", "", "act", "{}")
	w.asks("", "", "look", to(siteB))
	w.verdict, w.granted[siteA] = gate.Once, false
	w.asks("net site b", "", "fetch", to(siteA))
	w.Sites.Isolate = false
	w.asks("", "", "fetch", to(siteC))
}

func TestAlwaysStoresThePairsAndNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWeb(t)
		w.offer("post", siteB, "1", policy.Act, false)
		w.offer("note", siteC, "1", policy.Act, false)
		w.verdict = gate.Always
		w.asks("act", "", "note", "{}")
		w.read = []string{siteA}
		w.asks("act a", "", "post", "{}")
		w.asks("", "", "fetch", to(siteB))
		w.recorded("the user allowed sending from "+siteA, gate.Remembered)
		w.verdict = gate.No
		w.asks("act", tools.Denied, "post", "{}")
		w.asks("act a b", tools.Denied, "note", "{}")
		w.asks("net b", tools.Denied, "fetch", to(siteA))
		time.Sleep(gate.TrustLasts)
		w.asks("net a", tools.Denied, "fetch", to(siteB))
	})
}

func TestRulesWithFrom(t *testing.T) {
	w := newWeb(t, policy.Rule{Action: "allow", From: siteA}, policy.Rule{Action: "ask", From: siteB, Origin: siteA}, policy.Rule{Action: "deny", From: "https://c.*"})
	w.asks("", "", "fetch", to(siteA))
	w.asks("", "", "fetch", to(siteB))
	w.asks("act", "", "click", to(siteB))
	w.granted[home], w.verdict = true, gate.No
	w.asks("net private a b", tools.Denied, "fetch", to(home))
	w.Sites.Isolate, w.verdict = false, gate.Always
	w.asks("net b", "", "fetch", to(siteA))
	w.asks("net b", "", "fetch", `{"to":"`+siteA+`","also":"`+siteC+`"}`)
	w.asks("", tools.Denied, "fetch", to(siteB))
	w.recorded(`"from":"https://c.*"`, "")
}

func TestARedirectIsJudgedLikeACall(t *testing.T) {
	w := newWeb(t, policy.Rule{Action: "deny", Origin: siteC})
	via := func(target string) string { return fmt.Sprintf(`{"to":%q,"redirect":%q}`, siteA, target) }
	w.verdict = gate.No
	w.asks("", "", "fetch", via(siteA+"/next"))
	w.asks("", tools.Denied, "fetch", via(siteC))
	w.asks("", tools.Denied, "fetch", via("file:///notes"))
	w.asks("net site private a", tools.Denied, "fetch", via(home))
	w.verdict = gate.Once
	w.asks("net a", "", "fetch", via(siteB+"/?q=1"))
	w.recorded("led on to "+siteB, gate.Approved)
	if w.asked[0].URL != siteB+"/?q=1" || !slices.Equal(w.read, []string{siteA, siteB}) {
		t.Errorf("asked %+v, read %v", w.asked, w.read)
	}
}

type noAudit struct{}

func (noAudit) Open() func(context.Context, gate.AuditEntry) error {
	return func(context.Context, gate.AuditEntry) error { return nil }
}

func TestOfParallelCallsOnlyOneGoesUnasked(t *testing.T) {
	for range 30 {
		w := newWeb(t)
		w.Audit, w.verdict = noAudit{}, gate.No
		var calls sync.WaitGroup
		for _, origin := range []string{siteA, siteB, siteC} {
			calls.Go(func() { w.Call(t.Context(), tools.Invocation{Tool: "fetch", Args: json.RawMessage(to(origin))}) })
		}
		if calls.Wait(); len(w.asked) != 2 || len(w.read) != 1 {
			t.Fatalf("%d questions, and %v read", len(w.asked), w.read)
		}
	}
}

func TestWhatCannotBeCountedIsNotRead(t *testing.T) {
	w := newWeb(t)
	w.full = errors.New("storage is full")
	w.asks("", tools.Failed, "look", to(siteA))
	w.add(tools.New(tools.Tool{Name: "titles", Effect: policy.Read}, visit))
	w.asks("", tools.Failed, "titles", `{"to":"","also":"`+siteA+`"}`)
	w.Sites.Isolate = false
	w.asks("", "", "look", to(siteA))
}

func TestAThirdPartysReadOnlyHintIsAClaim(t *testing.T) {
	w := newWeb(t, policy.Rule{Action: "allow", Effect: "read"}, policy.Rule{Action: "allow", Tool: "vouched"})
	w.mode, w.Sites.Isolate = policy.PlanMode, false
	first := w.offer("find", siteA, "1", policy.Read, true)
	w.verdict = gate.No
	w.asks("act claim", tools.Denied, "find", "{}")
	w.verdict = gate.Once
	w.asks("act claim", "", "find", "{}")
	w.asks("", "", "find", "{}")
	w.Registry.Remove(first)
	second := w.offer("find", siteA, "2", policy.Read, true)
	w.verdict = gate.Always
	w.asks("act claim", "", "find", "{}")
	w.Approvals = gate.NewApprovals(nil, w.trust)
	w.asks("", "", "find", "{}")
	w.Registry.Remove(second)
	w.offer("find", siteB, "2", policy.Read, true)
	w.asks("", tools.NeedsApproval, "find", "{}")
	w.offer("vouched", siteA, "1", policy.Read, true)
	w.asks("", "", "vouched", "{}")
}
