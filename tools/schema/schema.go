// Package schema validates a value against a JSON Schema, of draft 7 or 2020-12.
//
// It stands in for a general validator, the smallest of which would take 7% of
// the compressed runtime; its test compares it with that one. What it cannot
// check it lets pass, and leaves to the tool: format, unevaluatedItems,
// unevaluatedProperties, dynamic references, and patterns that Go lacks.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tabkeel/tools/nesting"
)

type object = map[string]any

// Schema is safe for concurrent use.
type Schema struct {
	root     any
	patterns map[string]*regexp.Regexp
}

// Parse reads a schema, and checks its types and references.
func Parse(encoded []byte) (*Schema, error) {
	if err := nesting.Check(encoded); err != nil {
		return nil, fmt.Errorf("it is %w", err)
	}
	s := &Schema{patterns: map[string]*regexp.Regexp{}}
	if err := json.Unmarshal(encoded, &s.root); err != nil {
		return nil, err
	}
	return s, s.prepare(s.root)
}

func (s *Schema) prepare(node any) (err error) {
	if list, ok := node.([]any); ok {
		for _, item := range list {
			err = errors.Join(err, s.prepare(item))
		}
		return err
	}
	keywords, _ := node.(object)
	for keyword, value := range keywords {
		switch keyword {
		case "$ref":
			if s.follow(value) == nil {
				return fmt.Errorf("$ref %v names nothing in this schema", value)
			}
		case "type":
			for _, name := range asList(value) {
				if !slices.Contains([]string{"null", "boolean", "number", "integer", "string", "array", "object"}, fmt.Sprint(name)) {
					return fmt.Errorf("%v is not a type", name)
				}
			}
		case "pattern":
			s.compile(value)
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			members, _ := value.(object)
			for name, member := range members {
				if keyword == "patternProperties" {
					s.compile(name)
				}
				err = errors.Join(err, s.prepare(member))
			}
		case "items", "prefixItems", "additionalItems", "contains", "additionalProperties", "propertyNames",
			"allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			err = errors.Join(err, s.prepare(value))
		}
	}
	return err
}

func (s *Schema) compile(pattern any) {
	if text, ok := pattern.(string); ok {
		s.patterns[text], _ = regexp.Compile(text) // nil for lookahead and the like.
	}
}

// follow resolves a JSON pointer into the schema itself, or returns nil.
func (s *Schema) follow(reference any) any {
	pointer, _ := reference.(string)
	pointer, _ = url.PathUnescape(pointer)
	steps := strings.Split(pointer, "/")
	if steps[0] != "#" {
		return nil
	}
	node := s.root
	for _, step := range steps[1:] {
		members, _ := node.(object)
		items, _ := node.([]any)
		node = members[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			node = items[i]
		}
	}
	return node
}

func asList(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}
