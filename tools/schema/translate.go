package schema

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// translation restates a schema in draft 2020-12. The library refuses a whole
// schema over one keyword that it cannot use, so such a keyword is left to the
// tool, as are format, unevaluated* and dynamic references.
type translation struct {
	*Schema
	// defs holds every subschema side by side, so that a $ref may point anywhere and nothing is restated twice.
	defs    map[string]*jsonschema.Schema
	waiting []object
}

func (s *Schema) translate(node any) (*jsonschema.Schema, error) {
	t := translation{Schema: s, defs: map[string]*jsonschema.Schema{}}
	root := t.refer(node)
	for i := 0; i < len(t.waiting); i++ {
		restated, err := t.restate(t.waiting[i])
		if err != nil {
			return nil, err
		}
		t.defs[identity(t.waiting[i])] = restated
	}
	root.Defs = t.defs
	return root, nil
}

func (t *translation) refer(node any) *jsonschema.Schema {
	if node == false {
		return &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	if len(asObject(node)) == 0 {
		return &jsonschema.Schema{}
	}
	name := identity(node)
	if _, met := t.defs[name]; !met {
		t.defs[name], t.waiting = nil, append(t.waiting, asObject(node))
	}
	return &jsonschema.Schema{Ref: "#/$defs/" + name}
}

func (t *translation) restate(keywords object) (*jsonschema.Schema, error) {
	one := func(node any) *jsonschema.Schema {
		if node == nil {
			return nil
		}
		return t.refer(node)
	}
	list := func(nodes any) (all []*jsonschema.Schema) {
		for _, node := range asList(nodes) {
			all = append(all, t.refer(node))
		}
		return all
	}
	named := func(nodes any) map[string]*jsonschema.Schema {
		all := map[string]*jsonschema.Schema{}
		for name, node := range asObject(nodes) {
			all[name] = t.refer(node)
		}
		return all
	}
	bound := func(keyword string) *float64 {
		if n, ok := keywords[keyword].(float64); ok {
			return &n
		}
		return nil
	}
	size := func(keyword string) *int {
		if n := bound(keyword); n != nil {
			return new(int(min(*n, math.MaxInt32)))
		}
		return nil
	}
	first, rest := itemSchemas(keywords)
	s := &jsonschema.Schema{
		Types: names(asList(keywords["type"])), Required: names(keywords["required"]), UniqueItems: keywords["uniqueItems"] == true,
		Minimum: bound("minimum"), Maximum: bound("maximum"), ExclusiveMinimum: bound("exclusiveMinimum"), ExclusiveMaximum: bound("exclusiveMaximum"),
		MinLength: size("minLength"), MaxLength: size("maxLength"), MinItems: size("minItems"), MaxItems: size("maxItems"),
		MinContains: size("minContains"), MaxContains: size("maxContains"), MinProperties: size("minProperties"), MaxProperties: size("maxProperties"),
		PrefixItems: list(first), Items: one(rest), Contains: one(keywords["contains"]),
		Properties: named(keywords["properties"]), PatternProperties: named(keywords["patternProperties"]),
		AdditionalProperties: one(keywords["additionalProperties"]), PropertyNames: one(keywords["propertyNames"]),
		DependentSchemas: named(dependents(keywords, "dependentSchemas")), DependentRequired: map[string][]string{},
		AllOf: list(keywords["allOf"]), AnyOf: list(keywords["anyOf"]), OneOf: list(keywords["oneOf"]),
		Not: one(keywords["not"]), If: one(keywords["if"]), Then: one(keywords["then"]), Else: one(keywords["else"]),
	}
	s.Enum, _ = keywords["enum"].([]any)
	if only, ok := keywords["const"]; ok {
		s.Const = &only
	}
	// The library divides in binary, where 0.07 is no multiple of 0.01.
	if step := bound("multipleOf"); step != nil && *step > 0 && math.Mod(*step, 1.0/1024) == 0 {
		s.MultipleOf = step
	}
	if pattern, ok := keywords["pattern"].(string); ok && t.compiles(pattern) {
		s.Pattern = pattern
	}
	for pattern := range s.PatternProperties {
		if !t.compiles(pattern) {
			delete(s.PatternProperties, pattern)
			s.AdditionalProperties = nil // Any name might have matched.
		}
	}
	for name, others := range dependents(keywords, "dependentRequired") {
		s.DependentRequired[name] = names(others)
	}
	if reference, ok := keywords["$ref"]; ok {
		target := t.follow(reference)
		if target == nil {
			return nil, fmt.Errorf("$ref %v names nothing in this schema", reference)
		}
		s.AllOf = append(s.AllOf, t.refer(target))
	}
	for _, name := range s.Types {
		if !slices.Contains([]string{"null", "boolean", "number", "integer", "string", "array", "object"}, name) {
			return nil, fmt.Errorf("%s is not a type", name)
		}
	}
	return s, nil
}

func (s *Schema) compiles(pattern string) bool {
	if _, met := s.patterns[pattern]; !met {
		s.patterns[pattern], _ = regexp.Compile(pattern)
	}
	return s.patterns[pattern] != nil
}

// itemSchemas gives the schemas of a list's first items and of the rest. Draft 7 has other names for both.
func itemSchemas(keywords object) (first []any, rest any) {
	if tuple, ok := keywords["items"].([]any); ok {
		return tuple, keywords["additionalItems"]
	}
	return asList(keywords["prefixItems"]), keywords["items"]
}

// dependents adds draft 7's dependencies to one of the two keywords that it became. Each ignores the other's entries.
func dependents(keywords object, keyword string) object {
	all := object{}
	maps.Copy(all, asObject(keywords["dependencies"]))
	maps.Copy(all, asObject(keywords[keyword]))
	return all
}

func names(value any) (all []string) {
	list, _ := value.([]any)
	for _, name := range list {
		all = append(all, fmt.Sprint(name))
	}
	return all
}
