package mcp

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// field is one property of a server's form.
type field struct {
	name, kind string
	schema     gjson.Result
	required   bool
	// labels are the choices as the user sees them, and values the same as JSON.
	labels, values []string
}

func fieldsOf(form gjson.Result) []*field {
	required := map[string]bool{}
	for _, name := range form.Get("required").Array() {
		required[name.Str] = true
	}
	var fields []*field
	form.Get("properties").ForEach(func(name, schema gjson.Result) bool {
		f := &field{name: name.Str, kind: schema.Get("type").Str, schema: schema, required: required[name.Str]}
		switch f.kind {
		case "boolean":
			f.labels, f.values = []string{"Yes", "No"}, []string{"true", "false"}
		case "array":
			schema = schema.Get("items")
		}
		titles := schema.Get("enumNames").Array()
		for i, value := range schema.Get("enum").Array() {
			label := value.String()
			if i < len(titles) {
				label = titles[i].String()
			}
			f.labels, f.values = append(f.labels, label), append(f.values, value.Raw)
		}
		for _, choice := range append(schema.Get("oneOf").Array(), schema.Get("anyOf").Array()...) {
			if value := choice.Get("const"); value.Exists() {
				f.labels, f.values = append(f.labels, cmp.Or(choice.Get("title").Str, value.String())), append(f.values, value.Raw)
			}
		}
		fields = append(fields, f)
		return len(fields) <= maxFields
	})
	return fields
}

func (f *field) question() string {
	text := cmp.Or(f.schema.Get("title").Str, f.name)
	if about := f.schema.Get("description").Str; about != "" {
		text += ": " + about
	}
	var rules []string
	if rule := cmp.Or(f.schema.Get("format").Str, map[string]string{
		"integer": "a whole number", "number": "a number", "array": "one or more, with commas between",
	}[f.kind]); rule != "" {
		rules = append(rules, rule)
	}
	least, most, unit := f.bounds()
	if least.Exists() {
		rules = append(rules, "at least "+least.String()+unit)
	}
	if most.Exists() {
		rules = append(rules, "at most "+most.String()+unit)
	}
	if len(rules) > 0 {
		text += " (" + strings.Join(rules, "; ") + ")"
	}
	return text
}

func (f *field) bounds() (least, most gjson.Result, unit string) {
	switch f.kind {
	case "integer", "number":
		return f.schema.Get("minimum"), f.schema.Get("maximum"), ""
	case "array":
		return f.schema.Get("minItems"), f.schema.Get("maxItems"), ""
	}
	return f.schema.Get("minLength"), f.schema.Get("maxLength"), " characters"
}

func (f *field) suggestions() []string {
	if preset := f.schema.Get("default").String(); len(f.labels) == 0 && preset != "" {
		return []string{preset}
	}
	return append([]string{}, f.labels...)
}

// parse gives an answer as JSON, or nothing if it does not fit.
func (f *field) parse(said string) string {
	value, size := quote(said), float64(utf8.RuneCountInString(said))
	switch {
	case said == "":
		return ""
	case f.kind == "array":
		parts := strings.Split(said, ",")
		if f.choose(said) != "" {
			parts = []string{said} // A label may hold a comma.
		}
		for i, part := range parts {
			if parts[i] = f.choose(strings.TrimSpace(part)); parts[i] == "" {
				return ""
			}
		}
		value, size = "["+strings.Join(parts, ",")+"]", float64(len(parts))
	case len(f.labels) > 0:
		return f.choose(said)
	case f.kind == "integer" || f.kind == "number":
		number, err := strconv.ParseFloat(said, 64)
		// Past 2^53 the server would get another whole number than the user typed.
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) || f.kind == "integer" && (number != math.Trunc(number) || math.Abs(number) >= 1<<53) {
			return ""
		}
		value, size = strconv.FormatFloat(number, 'f', -1, 64), number
	}
	if least, most, _ := f.bounds(); least.Exists() && size < least.Num || most.Exists() && size > most.Num {
		return ""
	}
	return value
}

// choose takes a label or the value itself, and prefers an exact label.
func (f *field) choose(said string) (value string) {
	if len(f.labels) == 0 {
		return quote(said)
	}
	for i, label := range f.labels {
		if label == said {
			return f.values[i]
		} else if strings.EqualFold(label, said) || strings.EqualFold(gjson.Parse(f.values[i]).String(), said) {
			value = f.values[i]
		}
	}
	return value
}
