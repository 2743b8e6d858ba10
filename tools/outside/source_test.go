package outside_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/tools/policy"
)

func TestEveryOfferStaysCallableAndNoneReplacesABuiltIn(t *testing.T) {
	names := rapid.OneOf(rapid.SampledFrom([]string{"read", "app_read", "a.b", "a_b", "1x", "加入", "删除", strings.Repeat("n", 128), strings.Repeat("n", 127)}), rapid.StringMatching(`[a.]{1,3}`))
	rapid.Check(t, func(t *rapid.T) {
		registry, builtIn := tools.NewRegistry(), &tools.Tool{Name: "read", Toolset: "files", Effect: policy.Read}
		if err := registry.Add(builtIn); err != nil {
			t.Fatal(err)
		}
		source := outside.NewSource(registry, "webmcp", "page", func() {})
		before := map[string]string{}
		for range 3 {
			var offers []outside.Offer
			for i, name := range rapid.SliceOfN(names, 0, 8).Draw(t, "names") {
				key := fmt.Sprint(i%2, name, i/2)
				offers = append(offers, outside.Offer{Key: key, Definition: outside.Definition{Name: name}, Execute: func(context.Context, *tools.Call) (json.RawMessage, error) {
					return json.Marshal(key)
				}})
			}
			source.Replace(offers)
			now := map[string]string{}
			for _, tool := range registry.List(policy.ActMode)[1:] {
				key, _ := tool.Run(context.Background(), &tools.Call{})
				now[fmt.Sprintf("%s", key)] = tool.Name
			}
			for key, name := range now {
				if before[key] != "" && before[key] != name {
					t.Fatalf("%s was renamed from %s to %s", key, before[key], name)
				}
			}
			if before = now; len(now) != len(offers) || registry.Get("read") != builtIn {
				t.Fatal(now, source.Status())
			}
		}
	})
}

func TestABadToolCostsOnlyItself(t *testing.T) {
	source := outside.NewSource(tools.NewRegistry(), "mcp", "shop", func() {})
	source.Replace([]outside.Offer{
		{Definition: outside.Definition{Name: "bad", InputSchema: json.RawMessage(`[]`)}},
		{Definition: outside.Definition{Name: "lookahead", InputSchema: json.RawMessage(`{"properties":{"a":{"pattern":"^(?!x)"}}}`)}},
	})
	if status := source.Status(); status.Tools != 1 || len(status.Problems) != 1 || !strings.Contains(status.Problems[0], "bad") {
		t.Error(status)
	}
}
