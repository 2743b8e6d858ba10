package outside_test

import (
	"context"
	"encoding/json"
	"testing"

	"tabkeel/tools"
	"tabkeel/tools/outside"
)

func TestMembersBesideContentAreKept(t *testing.T) {
	for result, want := range map[string]string{
		`{"content":[],"total":0}`:                            `{"text":"","structuredContent":{"total":0}}`,
		`{"id":7,"content":[{"type":"text","text":"a"}]}`:     `{"text":"a","structuredContent":{"id":7}}`,
		`{"content":[{"type":"text","text":"a"}],"_meta":{}}`: `{"text":"a"}`,
	} {
		tool, err := outside.New(outside.Definition{Name: "list"}, "webmcp", "", func(context.Context, *tools.Call) (json.RawMessage, error) {
			return json.RawMessage(result), nil
		})
		if err != nil {
			t.Fatal(err)
		}
		data, err := tool.Run(context.Background(), &tools.Call{})
		if got, _ := json.Marshal(data); err != nil || string(got) != want {
			t.Errorf("%s gave %s, %v", result, got, err)
		}
	}
}
