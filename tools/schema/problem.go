package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// stepsPerSubschema prices making a subschema ready for the library.
const stepsPerSubschema = 200

// check is one validation. The library's error names a place in the schema and
// quotes the value, so the place in the value is found by asking it about each part.
type check struct {
	budget
	resolved map[string]*jsonschema.Resolved
}

// verdict is the library's innermost error. It is nil once the budget is spent.
func (c *check) verdict(node, value any) error {
	if c.charge(node, value, 0, 0); c.exhausted() {
		return nil
	}
	name := identity(node)
	if c.resolved[name] == nil {
		translated, err := c.translate(node)
		if err == nil {
			c.steps += stepsPerSubschema * len(translated.Defs)
			c.resolved[name], err = translated.Resolve(nil)
		}
		if err != nil {
			return err
		}
	}
	err := c.resolved[name].Validate(value)
	// Each level's error repeats the text of all below it.
	for errors.Unwrap(err) != nil {
		c.steps += len(err.Error()) / bytesPerStep
		err = errors.Unwrap(err)
	}
	return err
}

// problem returns "", or a problem that starts with its path below value.
func (c *check) problem(node, value any) string {
	err := c.verdict(node, value)
	if err == nil {
		return ""
	} else if node == false {
		return " is not allowed"
	}
	keywords := asObject(node)
	for _, p := range c.parts(keywords, value) {
		if p.keyword == "then" || p.keyword == "else" {
			if keywords["if"] == nil || (c.verdict(keywords["if"], value) == nil) != (p.keyword == "then") {
				continue
			}
		}
		if !p.trial() {
			if problem := c.problem(p.node, p.value); problem != "" {
				return p.path + problem
			}
		}
	}
	return c.word(keywords, value, err.Error())
}

var demands = map[string]string{
	"enum": " must be one of %s", "const": " must be %s", "not": " must not fit %s", "contains": " must have an item that fits %s",
	"minLength": " must have at least %s characters", "minItems": " must have at least %s items", "minProperties": " must have at least %s keys",
	"maxLength": " must have at most %s characters", "maxItems": " must have at most %s items", "maxProperties": " must have at most %s keys",
}

var kinds = map[string]string{"<nil>": "null", "bool": "boolean", "float64": "number", "string": "string", "[]interface {}": "array"}

// word restates the library's complaint, which begins with the keyword that value breaks.
func (c *check) word(keywords object, value any, complaint string) string {
	keyword, detail, _ := strings.Cut(complaint, ": ")
	switch keyword {
	case "type":
		return " must be of type " + show(keywords[keyword]) + ", not " + cmp.Or(kinds[fmt.Sprintf("%T", value)], "object")
	case "pattern":
		return fmt.Sprint(" must match ", keywords[keyword])
	case "uniqueItems":
		return " repeats an item: " + detail
	case "anyOf", "oneOf":
		var problems []string
		for _, choice := range asList(keywords[keyword]) {
			problems = append(problems, strings.TrimLeft(c.problem(choice, value), ". "))
		}
		if slices.Contains(problems, "") {
			return " fits more than one choice of oneOf"
		}
		return " fits no choice of " + keyword + ": " + clip(strings.Join(problems, "; or "))
	}
	if bound, ok := keywords[keyword]; ok && keyword != "required" {
		return fmt.Sprintf(cmp.Or(demands[keyword], " breaks "+keyword+" %s"), show(bound))
	}
	members, required, dependent := asObject(value), names(keywords["required"]), dependents(keywords, "dependentRequired")
	for _, name := range slices.Sorted(maps.Keys(members)) {
		required = append(required, names(dependent[name])...)
	}
	for _, name := range required {
		if _, given := members[name]; !given {
			return "." + clip(name) + " is missing"
		}
	}
	return " does not fit: " + clip(complaint)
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
