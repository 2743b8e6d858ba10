package page

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

// Request is something to do to the DOM.
type Request struct {
	Action string `json:"action" jsonschema:"enum=read,enum=outline,enum=describe,enum=find,enum=click,enum=fill,enum=press,enum=hover,enum=scroll,enum=drag"`
	// Of is the action to describe.
	Of  string `json:"of,omitempty" jsonschema:"enum=click,enum=fill,enum=press,enum=hover,enum=scroll,enum=drag"`
	Ref string `json:"ref,omitempty"`
	// Value is the name to find.
	Value  string      `json:"value,omitempty"`
	Role   string      `json:"role,omitempty"`
	Query  string      `json:"query,omitempty"`
	Key    string      `json:"key,omitempty"`
	To     string      `json:"to,omitempty"`
	Button string      `json:"button,omitempty"`
	Count  int         `json:"count,omitempty"`
	Text   string      `json:"text,omitempty"`
	Fields []FormField `json:"fields,omitempty"`
	// Confined says that nobody was asked, so the action may neither send a form nor leave the page.
	Confined bool `json:"confined,omitempty"`
}

// FormField is one field to fill.
type FormField struct {
	Ref   string     `json:"ref"`
	Value string     `json:"value"`
	Files []FormFile `json:"files,omitempty"`
}

// IsAction reports whether a built-in tool does something to an element.
func IsAction(tool string) bool {
	return strings.Contains(" page_click page_fill page_press page_hover page_scroll page_drag ", " "+tool+" ") && !strings.Contains(tool, " ")
}

// RequestOf restates the valid arguments of an action's tool.
func RequestOf(tool string, args json.RawMessage) (Request, error) {
	given := gjson.ParseBytes(args)
	request := Request{
		Action: strings.TrimPrefix(tool, "page_"), Key: given.Get("key").Str, To: given.Get("to").Str,
		Button: given.Get("button").Str, Count: int(given.Get("count").Int()), Text: given.Get("text").Str,
	}
	ref := given.Get("ref").Str
	if request.Action != "fill" {
		request.Ref = ref
		return request, nil
	}
	fields := given.Get("fields").Array()
	if ref != "" || len(fields) == 0 || given.Get("value").String() != "" {
		fields = append([]gjson.Result{given}, fields...)
	}
	for _, field := range fields {
		value := field.Get("value")
		if field.Get("ref").Str == "" || !value.Exists() {
			return request, tools.Fail(tools.InvalidArguments, "Each field needs a ref and a value.", "Give ref and value, or fields: [{ref, value}].")
		}
		if value.Type != gjson.String {
			value.Str = value.Raw // As it was written: 1.50 keeps its zero.
		}
		request.Fields = append(request.Fields, FormField{Ref: field.Get("ref").Str, Value: value.Str})
	}
	return request, nil
}

// Describing asks what the request would act on, and does nothing.
func (r Request) Describing() Request {
	r.Action, r.Of = "describe", r.Action
	return r
}
