package schema_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"tabkeel/tools/schema"
)

var (
	names   = rapid.SampledFrom([]string{"a", "b", "ab", "中"})
	numbers = rapid.SampledFrom([]float64{-1, 0, 0.5, 1, 2, 3})
	sizes   = rapid.IntRange(0, 2).AsAny()
	kinds   = rapid.SampledFrom([]string{"null", "boolean", "number", "integer", "string", "array", "object"})
)

func values(depth int) *rapid.Generator[any] {
	scalar := rapid.OneOf(rapid.Just[any](nil), rapid.Bool().AsAny(), numbers.AsAny(), names.AsAny())
	if depth == 0 {
		return scalar
	}
	return rapid.OneOf(scalar, rapid.SliceOfN(values(depth-1), 0, 3).AsAny(), rapid.MapOfN(names, values(depth-1), 0, 3).AsAny())
}

func schemas(depth int) *rapid.Generator[any] {
	if depth == 0 {
		return rapid.SampledFrom([]any{true, false, map[string]any{"$ref": "#/$defs/a~1b"}, map[string]any{"type": "string"}})
	}
	inner := schemas(depth - 1)
	list, named := rapid.SliceOfN(inner, 1, 2).AsAny(), rapid.MapOfN(names, inner, 0, 2).AsAny()
	distinct := rapid.SliceOfNDistinct(names, 1, 2, rapid.ID)
	keywords := map[string]*rapid.Generator[any]{
		"type": rapid.OneOf(kinds.AsAny(), rapid.SliceOfNDistinct(kinds, 1, 3, rapid.ID).AsAny()), "enum": rapid.SliceOfN(values(1), 1, 3).AsAny(), "const": values(1),
		"minimum": numbers.AsAny(), "maximum": numbers.AsAny(), "exclusiveMinimum": numbers.AsAny(), "exclusiveMaximum": numbers.AsAny(),
		"multipleOf": rapid.SampledFrom([]any{0.5, 2}), "minLength": sizes, "maxLength": sizes, "pattern": rapid.SampledFrom([]any{"^a", "b$", "^.$"}),
		"items": inner, "prefixItems": list, "contains": inner, "minContains": sizes, "maxContains": sizes, "minItems": sizes, "maxItems": sizes,
		"uniqueItems": rapid.Bool().AsAny(), "properties": named, "patternProperties": named, "additionalProperties": inner, "propertyNames": inner,
		"required": distinct.AsAny(), "dependentRequired": rapid.MapOfN(names, distinct, 1, 2).AsAny(), "dependentSchemas": named,
		"minProperties": sizes, "maxProperties": sizes, "allOf": list, "anyOf": list, "oneOf": list, "not": inner, "if": inner, "then": inner, "else": inner,
	}
	return rapid.Custom(func(t *rapid.T) any {
		node := map[string]any{}
		for _, keyword := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(keywords))), 1, 4).Draw(t, "keywords") {
			node[keyword] = keywords[keyword].Draw(t, keyword)
		}
		return node
	})
}

func TestTranslationKeepsTheVerdictAndEachMisfitIsWorded(t *testing.T) {
	nodes, instances := schemas(2), rapid.SliceOfN(values(2), 10, 20)
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			encoded, _ := json.Marshal(map[string]any{"allOf": []any{nodes.Draw(t, "schema")}, "$defs": map[string]any{"a/b": map[string]any{"type": "integer"}}})
			var peer jsonschema.Schema
			if err := json.Unmarshal(encoded, &peer); err != nil {
				t.Fatal(err)
			}
			resolved, peerErr := peer.Resolve(nil)
			ours, err := schema.Parse(encoded)
			if err != nil || peerErr != nil {
				t.Fatal(err, peerErr)
			}
			for _, value := range instances.Draw(t, "values") {
				if got, want := ours.Validate(value), resolved.Validate(value); (got == nil) != (want == nil) || got != nil && strings.Contains(got.Error(), "does not fit: ") {
					t.Fatalf("%s on %#v: %v, but the peer says %v", encoded, value, got, want)
				}
			}
		}
	})
}

// doubling is a short schema with two ways through each of its levels.
func doubling(levels int) string {
	var defs string
	for i := range levels {
		defs += fmt.Sprintf(`"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]},`, i, i+1)
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/0","$defs":{%s"%d":{"type":"null"}}}`, defs, levels)
}

func TestMessagesAndLeniency(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"properties":{"a":{"items":{"required":["n"]}}}}`, `{"a":[{"n":1},{}]}`, "a.1.n is missing"},
		{`{"additionalProperties":false}`, `{"txet":1}`, "txet is not allowed"},
		{`{"items":[{"type":"string"}],"additionalItems":false}`, `["a",1]`, "1 is not allowed"},
		{`{"dependencies":{"a":["b"]}}`, `{"a":1}`, "b is missing"},
		{`{"multipleOf":0.01}`, `0.07`, ""},
		{`{"pattern":"^(?!x)"}`, `"y"`, ""},
		{`{"properties":{"a":{"required":true,"format":"time"}}}`, `{"a":{}}`, ""},
		{`{"anyOf":[{"$ref":"#"},{"$ref":"#"}]}`, `1`, "too deeply nested"},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","id":"#a","minimum":1,"exclusiveMinimum":true,"maxLength":1e30}`, `0`, "breaks minimum 1"},
		{`{"$id":"a#b","$defs":{},"definitions":{},"items":{"$ref":"#/components/n"},"components":{"n":{"type":"integer"}}}`, `[1,"x"]`, `1 must be of type "integer", not string`},
		{`{"patternProperties":{"^(?!x)":false},"additionalProperties":false}`, `{"a":1}`, ""},
		{`{"properties":{"a":{"oneOf":[{"required":["b"]},{"enum":[1]}]}}}`, `{"a":{}}`, "a fits no choice of oneOf: b is missing; or must be one of [1]"},
		{`{"if":{"required":["a"]},"then":{"required":["b"]},"else":{"required":["c"]}}`, `{}`, "c is missing"},
		{`{"items":{"$ref":"#"}}`, strings.Repeat("[", 300) + strings.Repeat("]", 300), "500 levels"},
		{doubling(4), `1`, "fits no choice"},
		{doubling(14), `1`, "2,000,000 steps"},
		{strings.Repeat(`{"items":`, 240) + "false" + strings.Repeat("}", 240), strings.Repeat("[", 241) + strings.Repeat("]", 241), "2,000,000 steps"},
		{`{"items":{"$ref":"#"},"type":"array"}`, strings.Repeat("[", 200) + `"` + strings.Repeat("x", 1<<20) + `"` + strings.Repeat("]", 200), "2,000,000 steps"},
		{doubling(30), `1`, "2,000,000 steps"},
		{doubling(12), `"` + strings.Repeat("x", 1<<20) + `"`, "2,000,000 steps"},
		{`{"$ref":"other.json"}`, `1`, "names nothing"},
		{`{"properties":{"a":{"type":"text"}}}`, `1`, "text is not a type"},
	} {
		var value any
		if err := json.Unmarshal([]byte(c.value), &value); err != nil {
			t.Fatal(err)
		}
		parsed, err := schema.Parse([]byte(c.schema))
		if err == nil {
			err = parsed.Validate(value)
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %.99s: %v", c.schema, c.value, err)
		}
	}
}
