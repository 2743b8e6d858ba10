package main

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// printer writes JSON schemas as TypeScript.
type printer struct {
	// names are the TypeScript names of the definitions, by their keys.
	names map[string]string
}

func (p printer) declarations(definitions jsonschema.Definitions) string {
	var out strings.Builder
	for _, key := range slices.Sorted(maps.Keys(definitions)) {
		schema, form := definitions[key], "\n%sexport type %s = %s;\n"
		if hasFields(schema) {
			form = "\n%sexport interface %s %s\n"
		}
		fmt.Fprintf(&out, form, comment(schema.Description), p.names[key], p.expression(schema))
	}
	return out.String()
}

// hasFields tells a struct from a map.
func hasFields(schema *jsonschema.Schema) bool {
	return schema.Type == "object" && schema.Properties != nil
}

func (p printer) expression(schema *jsonschema.Schema) string {
	if schema == nil {
		return "unknown"
	}
	var choices []string
	for _, value := range schema.Enum {
		choices = append(choices, fmt.Sprintf("%#v", value))
	}
	for _, choice := range slices.Concat(schema.OneOf, schema.AnyOf) {
		choices = append(choices, p.expression(choice))
	}
	switch {
	case schema.Ref != "":
		return p.names[strings.TrimPrefix(schema.Ref, "#/$defs/")]
	case len(choices) > 0:
		return strings.Join(choices, " | ")
	case hasFields(schema):
		return p.fields(schema)
	}
	switch schema.Type {
	case "object":
		return "Record<string, " + p.expression(schema.AdditionalProperties) + ">"
	case "array":
		item := p.expression(schema.Items)
		if strings.Contains(item, " | ") {
			item = "(" + item + ")"
		}
		return item + "[]"
	case "integer":
		return "number"
	case "":
		return "unknown"
	}
	return schema.Type
}

func (p printer) fields(schema *jsonschema.Schema) string {
	if schema.Properties.Len() == 0 {
		return "{}"
	}
	var body strings.Builder
	for name, field := range schema.Properties.FromOldest() {
		label := name
		if !token.IsIdentifier(name) && !token.IsKeyword(name) {
			label = strconv.Quote(name)
		}
		if !slices.Contains(schema.Required, name) {
			label += "?"
		}
		fmt.Fprintf(&body, "\n%s%s: %s;", comment(field.Description), label, p.expression(field))
	}
	return "{" + strings.ReplaceAll(body.String(), "\n", "\n  ") + "\n}"
}

func comment(text string) string {
	if text == "" {
		return ""
	}
	// A glob such as **/*.go would end the comment.
	return "/** " + strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "*/", `*\/`) + " */\n"
}
