package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

// Values gives, for each parameter's recorded value, the one to use now.
type Values map[string]string

// place is where a value stands.
type place int

const (
	inText place = iota
	inNumber
	inBoolean
	inPath
	inQuery
	// inAddress is a whole URL, whose parts are visited next unless it is replaced.
	inAddress
)

// A visitor is shown each value with the nearest name, and may replace it.
type visitor func(name, value string, at place) (replacement string, replace bool)

// rewrite builds JSON anew from values, so that no replacement is ever read as JSON text.
func rewrite(name string, value gjson.Result, visit visitor) string {
	switch value.Type {
	case gjson.Null:
		return value.Raw
	case gjson.String:
		encoded, _ := tools.Encode(rewriteText(name, value.Str, visit)) // A string always encodes.
		return string(encoded)
	case gjson.JSON:
		var members []string
		value.ForEach(func(key, member gjson.Result) bool {
			if value.IsArray() {
				members = append(members, rewrite(name, member, visit))
			} else {
				members = append(members, key.Raw+":"+rewrite(key.Str, member, visit))
			}
			return true
		})
		if value.IsArray() {
			return "[" + strings.Join(members, ",") + "]"
		}
		return "{" + strings.Join(members, ",") + "}"
	default:
		at := inBoolean
		if value.Type == gjson.Number {
			at = inNumber
		}
		if replacement, replace := visit(name, value.Raw, at); replace {
			return replacement
		}
		return value.Raw
	}
}

var (
	// address leaves the origin apart, since no parameter may stand in it.
	address = regexp.MustCompile(`^((?i:https?)://[^/?#\s]+)([^?#]*)([^#]*)([^?]*)(.*)$`)
	segment = regexp.MustCompile(`[^/#]+`)
	pair    = regexp.MustCompile(`[^?&]+`)
)

func rewriteText(name, text string, visit visitor) string {
	parts, at := address.FindStringSubmatch(text), inText
	if parts != nil {
		at = inAddress
	}
	if replacement, replace := visit(name, text, at); replace {
		return replacement
	} else if parts == nil {
		return text
	}
	path := func(path string) string {
		return segment.ReplaceAllStringFunc(path, func(written string) string {
			value, _ := url.PathUnescape(written)
			if replacement, replace := visit("path", value, inPath); replace {
				return url.PathEscape(replacement)
			}
			return written
		})
	}
	query := func(query string) string {
		return pair.ReplaceAllStringFunc(query, func(written string) string {
			key, value, _ := strings.Cut(written, "=")
			value, _ = url.QueryUnescape(value)
			if replacement, replace := visit(key, value, inQuery); replace {
				return key + "=" + url.QueryEscape(replacement)
			}
			return written
		})
	}
	// A fragment may be a route, with a query of its own.
	return parts[1] + path(parts[2]) + query(parts[3]) + path(parts[4]) + query(parts[5])
}

// rewrite visits the step's values, but for those that only say how a page tool works, such as a key or a count of clicks.
func (s RecipeStep) rewrite(visit visitor) json.RawMessage {
	ofPage := s.Schema == "" && strings.HasPrefix(s.Tool, "page_")
	return json.RawMessage(rewrite("", gjson.ParseBytes(s.Args), func(name, value string, at place) (string, bool) {
		if ofPage && at != inPath && at != inQuery && name != "value" && name != "text" && name != "query" {
			return "", false
		}
		return visit(name, value, at)
	}))
}

// each shows visit the values that the step's caller chose.
func (s RecipeStep) each(visit func(name, value string, at place)) {
	s.rewrite(func(name, value string, at place) (string, bool) {
		if value != "" {
			visit(name, value, at)
		}
		return "", false
	})
}

func (s RecipeStep) uses(wanted string) (found bool) {
	s.each(func(_, value string, _ place) { found = found || value == wanted })
	names := func(element *PageElement) bool {
		return element != nil && len(Values{wanted: ""}.named(element.Name+"\n"+element.Context)) > 0
	}
	return found || names(s.To) || slices.ContainsFunc(s.parts(), func(part RecipeStep) bool { return names(part.Element) })
}

// Suggest returns the values that are likely to differ from run to run.
func Suggest(steps []RecipeStep) []RecipeParameter {
	suggestions := []RecipeParameter{}
	var parts []RecipeStep
	for _, step := range steps {
		parts = append(parts, step.parts()...)
	}
	for _, step := range parts {
		step.each(func(name, value string, at place) {
			known := slices.ContainsFunc(suggestions, func(other RecipeParameter) bool { return other.Value == value })
			fixed := at == inAddress || value == "true" || value == "false" || at == inPath && !strings.ContainsAny(value, "0123456789")
			if known || fixed || len(suggestions) == maxParameters {
				return
			}
			if step.Element != nil {
				name = fmt.Sprintf("%.40s", step.Element.Name)
			}
			name = cmp.Or(strings.TrimSpace(name), "value")
			free := name
			for n := 2; slices.ContainsFunc(suggestions, func(other RecipeParameter) bool { return other.Name == free }); n++ {
				free = fmt.Sprint(name, " ", n)
			}
			suggestions = append(suggestions, RecipeParameter{free, value})
		})
	}
	return suggestions
}

// Bind checks the values given by name against every step, so that a bad one stops the recipe before its first.
func (r Recipe) Bind(given map[string]string) (Values, error) {
	values := Values{}
	var names []string
	for _, parameter := range r.Parameters {
		names = append(names, parameter.Name)
		value, isGiven := given[parameter.Name]
		if !isGiven {
			value = parameter.Value
		}
		values[parameter.Value] = value
		need := ""
		for _, step := range r.Steps {
			step.each(func(_, recorded string, at place) {
				switch {
				case recorded != parameter.Value:
				case at == inNumber && (!json.Valid([]byte(value)) || gjson.Parse(value).Type != gjson.Number):
					need = "a number"
				case at == inBoolean && value != "true" && value != "false":
					need = "true or false"
				case at == inPath && (value == "" || value == "." || value == ".."):
					need = "a name that can stand in an address"
				}
			})
		}
		if need != "" {
			return nil, invalid("Correct that value.", "The parameter %q must be %s.", parameter.Name, need)
		}
	}
	for name := range given {
		if !slices.Contains(names, name) {
			return nil, invalid("Its parameters are: "+cmp.Or(strings.Join(names, ", "), "none")+".", "The recipe has no parameter %q.", name)
		}
	}
	return values, nil
}

// Args returns a step's arguments with the values in place.
func (v Values) Args(step RecipeStep) json.RawMessage {
	return step.rewrite(func(_, value string, _ place) (string, bool) {
		replacement, replace := v[value]
		return replacement, replace
	})
}
