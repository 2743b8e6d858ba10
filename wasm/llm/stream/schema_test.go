package stream_test

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/stream"
)

func TestSchemasThatVendorsRefuseAreLoosened(t *testing.T) {
	const union = `{"type":"object","oneOf":[{"properties":{"by":{"const":"id"},"id":{"type":"string"}}},{"properties":{"by":{"const":"name"},"name":{"$ref":"#/oneOf/0/properties/id"}}}]}`
	for _, c := range []struct{ schema, path, want string }{
		{``, "@this", `{"type":"object","properties":{}}`},
		{`{"type":"object","properties":{"z":{},"a[b]":{}}}`, "@this", `{"type":"object","properties":{"z":{},"a[b]":{}}}`},
		{union, "oneOf", ``},
		{union, "properties", `{"by":{"anyOf":[{"const":"id"},{"const":"name"}]},"id":{"anyOf":[{"type":"string"}]},"name":{"anyOf":[{}]}}`},
		{`{"anyOf":[{"required":["a"]}]}`, "description", `"The arguments must also fit this schema: {\"anyOf\":[{\"required\":[\"a\"]}]}"`},
		{`{"properties":{"a":{"type":["array","null"]}}}`, "properties.a.items", `{}`},
		{`{"properties":{"a":{"items":[{"type":"number"}]}}}`, "properties.a", `{"items":{},"prefixItems":[{"type":"number"}]}`},
		{`{"properties":{"a":{"required":true,"exclusiveMinimum":true,"description":null},"required":"string"}}`, "properties", `{"a":{},"required":{}}`},
		{`{"properties":[]}`, "properties", `{}`},
	} {
		sent := stream.Schema(llm.ToolDefinition{InputSchema: json.RawMessage(c.schema)})
		if got := gjson.GetBytes(sent, c.path).Raw; got != c.want {
			t.Errorf("%s of %s is %s, not %s", c.path, c.schema, got, c.want)
		}
	}
}

func TestOddArgumentNamesMoveToTheDescription(t *testing.T) {
	sent := stream.PlainKeySchema(llm.ToolDefinition{InputSchema: json.RawMessage(`{"properties":{"a":{},"u[n]":{}},"required":["u[n]"],"additionalProperties":false}`)})
	const want = `{"additionalProperties":true,"description":"The arguments must also fit this schema: {\"properties\":{\"u[n]\":{}},\"required\":[\"u[n]\"]}","properties":{"a":{}}}`
	if string(sent) != want {
		t.Error(string(sent))
	}
}
