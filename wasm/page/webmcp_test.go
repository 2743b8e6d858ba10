package page_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/tools/policy"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/page"
)

// fixture is a page whose stand-in says what answers holds, and hangs at any other method.
type fixture struct {
	*page.Page
	answers  map[string]string
	registry *tools.Registry
	source   *outside.Source
}

func newFixture(t *testing.T, listing string) *fixture {
	t.Helper()
	f := &fixture{answers: map[string]string{"getTools": listing}, registry: tools.NewRegistry()}
	f.source = outside.NewSource(f.registry, "webmcp", "app", func() {})
	f.Page = page.New(func(ctx context.Context, method, _ string) (string, error) {
		if answer, ok := f.answers[method]; ok {
			return answer, nil
		}
		<-ctx.Done()
		return "", ctx.Err()
	}, f.source)
	f.Sync(t.Context())
	return f
}

func TestOnlyAClaimThatWasSeenMakesAToolReadOnly(t *testing.T) {
	for fields, want := range map[string]policy.Effect{
		`"seen":true,"annotations":{"readOnlyHint":true}`:                          policy.Read,
		`"seen":true,"annotations":{"readOnlyHint":"true"}`:                        policy.Read,
		`"seen":true,"annotations":{"readOnlyHint":"false"}`:                       policy.Act,
		`"seen":true,"annotations":{"readOnlyHint":1}`:                             policy.Act,
		`"seen":true,"annotations":{"readOnlyHint":true,"destructiveHint":true}`:   policy.Act,
		`"seen":true,"annotations":{"readOnlyHint":true,"consequentialHint":true}`: policy.Act,
		`"seen":false,"annotations":{"readOnlyHint":true}`:                         policy.Act,
		`"seen":true`: policy.Act,
	} {
		if got := newFixture(t, `{"tools":[{"name":"a",`+fields+`}]}`).registry.Get("a").Effect; got != want {
			t.Errorf("%s: effect %s, want %s", fields, got, want)
		}
	}
}

func TestFailuresGetACodeAndANextStep(t *testing.T) {
	f := newFixture(t, `{"tools":[{"name":"a"}]}`)
	for answer, want := range map[string]tools.Code{
		`{"gone":true}`: tools.NotFound,
		`{"error":{}}`:  tools.Failed,
		`{"error":{"name":"TypeError","message":"x"}}`:        tools.Failed,
		`{"error":{"name":"NetworkError","code":19}}`:         tools.Unavailable,
		`{"error":{"name":"TimeoutError"}}`:                   tools.Timeout,
		`{"error":{"name":"Error","code":"conflict"}}`:        tools.Conflict,
		`{"error":{"name":"Error","code":"needs_approval"}}`:  tools.Failed,
		`{"error":{"name":"ZodError","message":"too short"}}`: tools.InvalidArguments,
	} {
		f.answers["executeTool"] = answer
		_, err := f.registry.Get("a").Run(t.Context(), &tools.Call{Args: []byte("{}")})
		if got := tools.AsError(err); got.Code != want || got.Message == "" || got.Hint == "" || got.Retryable {
			t.Errorf("%s: got %+v, want %s with a hint and no retry", answer, *got, want)
		}
	}
}

func TestAPageThatHangsKeepsItsTools(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, `{"tools":[{"name":"a"}]}`)
		delete(f.answers, "getTools")
		f.Sync(t.Context())
		if status := f.source.Status(); status.Tools != 1 || len(status.Problems) != 1 {
			t.Errorf("while it hangs: %+v", status)
		}
		f.answers["getTools"] = `{"tools":[]}`
		f.Sync(t.Context())
		if status := f.source.Status(); status.Tools != 0 || len(status.Problems) != 0 {
			t.Errorf("once it answers: %+v", status)
		}
	})
}

func TestSnapshotsAreBoundedMarkedAndWithdrawn(t *testing.T) {
	var snapshots []string
	for i := range 50 {
		snapshots = append(snapshots, fmt.Sprintf(`{"origin":"https://shop.example","name":"s%d","data":"%s"}`, i, strings.Repeat("茶", 9000)))
	}
	earlier := llm.Message{Content: []llm.Block{{Type: llm.Context, ID: "page-context-old"}, {Type: llm.Context, ID: "date"}}}
	facts := page.Facts([]llm.Message{earlier}, newFixture(t, `{"snapshots":[`+strings.Join(snapshots, ",")+`]}`).Page)
	if len(facts) != 5 {
		t.Fatalf("got %d facts, want three snapshots, a notice and a withdrawal", len(facts))
	}
	for _, fact := range facts[:3] {
		if len(fact.Text) > 9000 || !utf8.ValidString(fact.Text) || !strings.Contains(fact.Text, "https://shop.example") {
			t.Errorf("%s has %d bytes and starts %.80q", fact.ID, len(fact.Text), fact.Text)
		}
	}
	if !strings.Contains(facts[3].Text, "more state") || facts[4].ID != "page-context-old" || facts[4].Text != "" {
		t.Errorf("the last facts are %+v", facts[3:])
	}
}
