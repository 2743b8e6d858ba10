package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A schema can refer to itself without end, or branch at every level.
const (
	maxDepth = 500
	maxSteps = 2_000_000
)

type validation struct {
	*Schema
	depth, steps int
}

// Validate checks a value as encoding/json decodes it. The error names the first
// place that does not fit, and quotes no value, since one may be a whole file.
func (s *Schema) Validate(value any) error {
	v := &validation{Schema: s}
	problem := v.check(s.root, value)
	if v.steps > maxSteps {
		return errors.New("they are too large or too deeply nested to check in 500 levels and 2,000,000 steps")
	}
	if problem != "" {
		return errors.New(strings.TrimLeft(problem, ". "))
	}
	return nil
}

// check returns "", or a problem that starts with its path below value.
func (v *validation) check(node, value any) string {
	if v.steps++; v.depth >= maxDepth {
		v.steps += maxSteps
	}
	if node == false || v.steps > maxSteps {
		return " is not allowed"
	}
	keywords, _ := node.(object)
	if len(keywords) == 0 {
		return ""
	}
	v.depth++
	defer func() { v.depth-- }()
	if problem := checkKind(keywords, value); problem != "" {
		return problem
	}
	var problem string
	switch value := value.(type) {
	case float64:
		problem = checkNumber(keywords, value)
	case string:
		problem = checkSize(keywords, "Length", utf8.RuneCountInString(value), "characters")
		if text, _ := keywords["pattern"].(string); v.patterns[text] != nil && !v.patterns[text].MatchString(value) {
			problem = " must match " + text
		}
	case []any:
		problem = v.checkItems(keywords, value)
	case object:
		problem = v.checkMembers(keywords, value)
	}
	if problem != "" {
		return problem
	}
	return v.checkCombined(keywords, value)
}

func checkKind(keywords object, value any) string {
	kind, whole := "null", false
	switch value := value.(type) {
	case bool:
		kind = "boolean"
	case float64:
		kind, whole = "number", value == math.Trunc(value)
	case string:
		kind = "string"
	case []any:
		kind = "array"
	case object:
		kind = "object"
	}
	if types := asList(keywords["type"]); types != nil && !slices.Contains(types, any(kind)) && (!whole || !slices.Contains(types, "integer")) {
		return " must be of type " + show(keywords["type"]) + ", not " + kind
	}
	equals := func(other any) bool { return reflect.DeepEqual(value, other) }
	if choices, ok := keywords["enum"].([]any); ok && !slices.ContainsFunc(choices, equals) {
		return " must be one of " + show(choices)
	}
	if only, ok := keywords["const"]; ok && !equals(only) {
		return " must be " + show(only)
	}
	return ""
}

func checkNumber(keywords object, n float64) string {
	for _, keyword := range []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"} {
		bound, ok := keywords[keyword].(float64)
		if !ok {
			continue
		}
		// 0.07 is a multiple of 0.01 to a person, though not in binary.
		broken := map[string]bool{
			"minimum": n < bound, "maximum": n > bound, "exclusiveMinimum": n <= bound, "exclusiveMaximum": n >= bound,
			"multipleOf": math.Abs(n/bound-math.Round(n/bound)) > 1e-6,
		}
		if broken[keyword] {
			return " breaks " + keyword + " " + show(bound)
		}
	}
	return ""
}

func checkSize(keywords object, suffix string, size int, unit string) string {
	if least, ok := keywords["min"+suffix].(float64); ok && float64(size) < least {
		return " must have at least " + show(least) + " " + unit
	}
	if most, ok := keywords["max"+suffix].(float64); ok && float64(size) > most {
		return " must have at most " + show(most) + " " + unit
	}
	return ""
}

func (v *validation) checkItems(keywords object, items []any) string {
	first, rest := asList(keywords["prefixItems"]), keywords["items"]
	if tuple, ok := rest.([]any); ok { // Draft 7.
		first, rest = tuple, keywords["additionalItems"]
	}
	seen, contained := map[string]bool{}, 0
	for i, item := range items {
		node := rest
		if i < len(first) {
			node = first[i]
		}
		problem := v.check(node, item)
		if keywords["uniqueItems"] == true {
			encoded, _ := json.Marshal(item) // It was decoded from JSON.
			if seen[string(encoded)] {
				problem = " repeats an earlier item"
			}
			seen[string(encoded)] = true
		}
		if problem != "" {
			return "." + strconv.Itoa(i) + problem
		}
		if v.check(keywords["contains"], item) == "" {
			contained++
		}
	}
	if _, ok := keywords["contains"]; ok {
		bounds := object{"min": 1.0, "max": keywords["maxContains"]}
		if least, ok := keywords["minContains"]; ok {
			bounds["min"] = least
		}
		if problem := checkSize(bounds, "", contained, "items that fit contains"); problem != "" {
			return problem
		}
	}
	return checkSize(keywords, "Items", len(items), "items")
}

func (v *validation) checkMembers(keywords, members object) string {
	named := func(keyword string) object {
		found, _ := keywords[keyword].(object)
		return found
	}
	required, _ := keywords["required"].([]any)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		own, known := named("properties")[name]
		problem := cmp.Or(v.check(keywords["propertyNames"], name), v.check(own, members[name]))
		for text, node := range named("patternProperties") {
			if v.patterns[text] == nil {
				known = true
			} else if v.patterns[text].MatchString(name) {
				known, problem = true, cmp.Or(problem, v.check(node, members[name]))
			}
		}
		if !known {
			problem = cmp.Or(problem, v.check(keywords["additionalProperties"], members[name]))
		}
		if problem != "" {
			return "." + clip(name) + problem
		}
		for _, keyword := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
			if names, ok := named(keyword)[name].([]any); ok {
				required = slices.Concat(required, names)
			} else if problem := v.check(named(keyword)[name], members); problem != "" {
				return problem
			}
		}
	}
	for _, name := range required {
		if _, given := members[fmt.Sprint(name)]; !given {
			return fmt.Sprint(".", name, " is missing")
		}
	}
	return checkSize(keywords, "Properties", len(members), "keys")
}

func (v *validation) checkCombined(keywords object, value any) string {
	all := slices.Clip(asList(keywords["allOf"]))
	if reference, ok := keywords["$ref"]; ok {
		all = append(all, v.follow(reference))
	}
	if condition, ok := keywords["if"]; ok && v.check(condition, value) == "" {
		all = append(all, keywords["then"])
	} else if ok {
		all = append(all, keywords["else"])
	}
	for _, node := range all {
		if problem := v.check(node, value); problem != "" {
			return problem
		}
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		var problems []string
		choices := asList(keywords[keyword])
		for _, node := range choices {
			if problem := v.check(node, value); problem != "" {
				problems = append(problems, strings.TrimLeft(problem, ". "))
			}
		}
		if fits := len(choices) - len(problems); fits == 0 && len(choices) > 0 {
			return " fits no choice of " + keyword + ": " + clip(strings.Join(problems, "; or "))
		} else if fits > 1 && keyword == "oneOf" {
			return " fits more than one choice of oneOf"
		}
	}
	if node, ok := keywords["not"]; ok && v.check(node, value) == "" {
		return " must not fit " + show(node)
	}
	return ""
}

func show(value any) string {
	encoded, _ := json.Marshal(value) // It was decoded from JSON.
	return clip(string(encoded))
}

func clip(text string) string {
	if len(text) > 300 {
		return strings.ToValidUTF8(text[:300], "") + "…"
	}
	return text
}
