package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tabkeel/tools/nesting"
)

// Mend returns a copy of value with the slips put right that the schema leaves
// one reading for. Numbers are json.Number. The result still has to be validated.
func (s *Schema) Mend(value any) any { return s.mend(s.root, value, 0) }

func (s *Schema) mend(node, value any, depth int) any {
	keywords, _ := node.(object)
	// An array of itself would wrap one item without end.
	if depth++; depth > 32 || keywords == nil || value == nil {
		return value
	}
	if reference, ok := keywords["$ref"]; ok {
		return s.mend(s.follow(reference), value, depth)
	}
	// Generators spell an optional value as a choice between it and null.
	if choices := besidesNull(keywords["anyOf"]); len(choices) == 1 {
		return s.mend(choices[0], value, depth)
	}
	if types := besidesNull(keywords["type"]); len(types) == 1 {
		value = asType(types[0], value)
	}
	switch value := value.(type) {
	case string:
		if choice, ok := onlyMatch(value, asList(keywords["enum"]), strings.ToLower); ok {
			return choice
		}
	case []any:
		if keywords["prefixItems"] == nil {
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = s.mend(keywords["items"], item, depth)
			}
			return items
		}
	case object:
		return s.mendMembers(keywords, value, depth)
	}
	return value
}

func (s *Schema) mendMembers(keywords, members object, depth int) object {
	properties, _ := keywords["properties"].(object)
	var names []any
	for name := range properties {
		names = append(names, name)
	}
	// Where the schema invites keys of the caller's own, an odd name may be meant.
	_, open := keywords["additionalProperties"].(object)
	open = open || keywords["additionalProperties"] == true || keywords["patternProperties"] != nil
	spellings := map[string][]string{}
	for given := range members {
		if name, ok := onlyMatch(given, names, foldName); ok && !open {
			spellings[name] = append(spellings[name], given)
		}
	}
	mended := maps.Clone(members)
	for name, property := range properties {
		if given := spellings[name]; len(given) == 1 {
			delete(mended, given[0])
			mended[name] = members[given[0]]
		}
		if value, ok := mended[name]; ok {
			mended[name] = s.mend(property, value, depth)
		}
	}
	return mended
}

// foldName makes oldText, OLD_TEXT and old-text the same.
func foldName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func onlyMatch(given string, choices []any, fold func(string) string) (match string, ok bool) {
	count := 0
	for _, choice := range choices {
		if text, ok := choice.(string); ok && fold(text) == fold(given) {
			match, count = text, count+1
		}
	}
	return match, count == 1
}

func besidesNull(choices any) []any {
	return slices.DeleteFunc(slices.Clone(asList(choices)), func(choice any) bool {
		keywords, _ := choice.(object)
		return choice == "null" || keywords["type"] == "null"
	})
}

// asType returns value as it is if it has that type, or has no one reading as it.
func asType(kind, value any) any {
	text, isText := value.(string)
	if number, ok := value.(json.Number); ok && kind == "string" {
		return number.String()
	}
	var inner any
	if isText && kind != "string" && nesting.Check(text) == nil && json.Valid([]byte(text)) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&inner) // It is valid.
	}
	fits := false
	switch inner.(type) {
	case json.Number:
		fits = kind == "number" || kind == "integer"
	case bool:
		fits = kind == "boolean"
	case []any:
		fits = kind == "array"
	case object:
		fits = kind == "object"
	}
	if fits {
		return inner
	}
	// Text that opens like a list may be a cut one, and no text may mean no items.
	text = strings.TrimSpace(text)
	if _, isList := value.([]any); kind == "array" && !isList && (!isText || text != "" && text != "null" && text[0] != '[' && text[0] != '{') {
		return []any{value}
	}
	return value
}
