package openaichat

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// strictRefs rewrites a schema so that $ref points only into $defs and no type
// stands beside anyOf. It accepts the same arguments as before.
func strictRefs(schema json.RawMessage) json.RawMessage {
	source := string(schema)
	root, isObject := gjson.Parse(source).Value().(map[string]any)
	if !isObject || !strings.Contains(source, `"$ref"`) && !strings.Contains(source, `"anyOf"`) {
		return schema
	}
	r := rewriter{source: source, names: map[string]string{}, defs: map[string]any{}}
	r.rewrite(root, true)
	if len(r.defs) > 0 {
		root["$defs"] = r.defs
	}
	rewritten, err := json.Marshal(root)
	if err != nil {
		return schema
	}
	return rewritten
}

type rewriter struct {
	source string
	// names maps a reference to its name in defs.
	names map[string]string
	defs  map[string]any
}

func (r rewriter) rewrite(value any, isRoot bool) {
	if list, isList := value.([]any); isList {
		for _, item := range list {
			r.rewrite(item, false)
		}
	}
	schema, isObject := value.(map[string]any)
	if !isObject {
		return
	}
	// Whatever is referred to gets a copy in the new $defs.
	delete(schema, "$defs")
	delete(schema, "definitions")
	if ref, isRef := schema["$ref"].(string); isRef && strings.HasPrefix(ref, "#") {
		schema["$ref"] = "#/$defs/" + r.define(ref)
	}
	// The root must keep its type.
	if branches, has := schema["anyOf"].([]any); has && schema["type"] != nil && !isRoot {
		for _, branch := range branches {
			if branch, isObject := branch.(map[string]any); isObject && branch["type"] == nil && branch["$ref"] == nil {
				branch["type"] = schema["type"]
			}
		}
		delete(schema, "type")
	}
	for _, keyword := range []string{"items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"} {
		r.rewrite(schema[keyword], false)
	}
	properties, _ := schema["properties"].(map[string]any)
	// In order, so that every request gives the same names.
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		r.rewrite(properties[name], false)
	}
}

func (r rewriter) define(ref string) string {
	if name, known := r.names[ref]; known {
		return name
	}
	name := "d" + strconv.Itoa(len(r.names))
	r.names[ref] = name
	target := gjson.Parse(r.source)
	for _, step := range strings.Split(ref, "/")[1:] {
		target = target.Get(gjson.Escape(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")))
	}
	r.defs[name] = map[string]any{}
	if target.IsObject() {
		r.defs[name] = target.Value()
		r.rewrite(r.defs[name], false)
	}
	return name
}
