package llmtest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// shapes gives the fields of each kind of object as "name:type", or "name?:type" if
// it may be absent. A type is one or more of these, joined by "|":
//
//	string, bool, number, object, null
//	text      a string that is not blank
//	int       a whole number
//	count     a whole number above 0
//	'a,b'     one of these strings
//	Name      another shape, told from its alternatives by its first field
//	[A/B]     a list of A or B; [A/B]+ may not be empty
//
// Fields for features that Tabkeel has no use for, such as audio, are left out.
type shapes map[string]string

func (v *verdict) conform(at string, value gjson.Result, types string) {
	options := strings.Split(types, "|")
	for _, option := range options {
		fields, isShape := v.types[option]
		switch {
		case isShape && value.IsObject():
			tag, tagType, _ := strings.Cut(strings.Fields(fields)[0], ":")
			name, optional := strings.CutSuffix(tag, "?")
			got := value.Get(name)
			if len(options) == 1 || tagType[0] != '\'' || fits(got, tagType) || optional && !got.Exists() {
				v.object(at, value, fields)
				return
			}
		case option[0] == '[' && value.IsArray():
			items := value.Array()
			v.require(len(items) > 0 || !strings.HasSuffix(option, "+"), at, "the list is empty")
			for i, item := range items {
				v.conform(place(at, i), item, strings.ReplaceAll(strings.Trim(option, "[]+"), "/", "|"))
			}
			return
		case fits(value, option):
			return
		}
	}
	v.require(false, at, "want %s, got %.80s", types, value.Raw)
}

func (v *verdict) object(at string, value gjson.Result, fields string) {
	known := map[string]string{}
	for field := range strings.FieldsSeq(fields) {
		name, types, _ := strings.Cut(field, ":")
		name, optional := strings.CutSuffix(name, "?")
		known[name] = types
		v.require(optional || value.Get(name).Exists(), at, "%s is required", name)
	}
	for key, member := range value.ForEach {
		types, found := known[key.Str]
		v.require(found, at, "unknown or repeated field %q", key.Str)
		if found {
			v.conform(at+"."+key.Str, member, types)
		}
		delete(known, key.Str)
	}
}

func fits(value gjson.Result, kind string) bool {
	whole := value.Type == gjson.Number && !strings.ContainsAny(value.Raw, ".eE")
	switch kind {
	case "string":
		return value.Type == gjson.String
	case "text":
		return strings.TrimSpace(value.Str) != ""
	case "bool":
		return value.IsBool()
	case "number":
		return value.Type == gjson.Number
	case "int":
		return whole
	case "count":
		return whole && value.Num > 0
	case "object":
		return value.IsObject()
	case "null":
		return value.Raw == "null"
	}
	return kind[0] == '\'' && slices.Contains(strings.Split(strings.Trim(kind, "'"), ","), value.Str)
}

// parts gives the items of a field that is either a string or a list.
func parts(value gjson.Result) []gjson.Result {
	if !value.IsArray() {
		return nil
	}
	return value.Array()
}
