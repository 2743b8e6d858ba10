package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools/nesting"
	"tabkeel/tools/schema"
)

// maxArguments is the largest arguments that a call may have, in bytes.
const maxArguments = 32 << 20

func errArgumentsTooLarge() error {
	return Fail(TooLarge, fmt.Sprintf("The arguments are over the limit of %d MiB.", maxArguments>>20), "Send less in one call.")
}

func (t *Tool) resolve() (*schema.Schema, error) {
	source := t.InputSchema
	// A built-in tool takes no argument but its own, which a model need not be told for each.
	if t.Args != nil && len(source) > 0 {
		source = append([]byte(`{"additionalProperties":false,`), source[1:]...)
	}
	parsed, err := schema.Parse(source)
	if err != nil {
		return nil, Fail(InvalidArguments, fmt.Sprintf("The inputSchema of %s is not a usable JSON Schema: %v.", t.Name, err),
			"The tool's author has to correct its schema.")
	}
	return parsed, nil
}

// CheckSchema reports whether the tool's InputSchema can be used to validate.
func (t *Tool) CheckSchema() error {
	_, err := t.resolve()
	return err
}

// Accept validates the arguments of a call. A model's have their slips mended
// first; a program's do not, since its author should hear of the bug.
func (t *Tool) Accept(invocation Invocation) (json.RawMessage, error) {
	if args := invocation.Args; !invocation.ByModel() || len(args) > maxArguments || nesting.Check(args) != nil || !json.Valid(args) {
		return t.validate(args)
	}
	parsed, err := t.resolved()
	if err != nil {
		return nil, err
	}
	var given any
	if err := decodeExactly(invocation.Args, &given); err != nil {
		return nil, err
	}
	// Valid arguments are mended too, since a schema that allows any key would let a misspelled one be ignored.
	return t.acceptMended(parsed, parsed.Unwrap(given))
}

func decodeExactly(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// validate returns the arguments that the tool will get. They are encoded anew,
// so that a repeated key cannot show the user one value and the tool another.
func (t *Tool) validate(args json.RawMessage) (json.RawMessage, error) {
	if len(args) > maxArguments {
		return nil, errArgumentsTooLarge()
	}
	if err := nesting.Check(args); err != nil {
		return nil, Fail(TooLarge, fmt.Sprintf("The arguments are %v.", err), "Send flatter data.")
	}
	parsed, err := t.resolved()
	if err != nil {
		return nil, err
	}
	if trimmed := string(bytes.TrimSpace(args)); trimmed == "" || trimmed == "null" {
		args = json.RawMessage("{}")
	}
	// The validator wants float64, which would round a long id, so the tool gets a second reading.
	var instance, exact map[string]any
	if err := cmp.Or(json.Unmarshal(args, &instance), decodeExactly(args, &exact)); err != nil {
		return nil, Fail(InvalidArguments, fmt.Sprintf("The arguments of %s are not a complete JSON object, so nothing ran: %v.", t.Name, err),
			"Call it again with valid JSON. If the call was cut off, send less in one call.")
	}
	// Models write null for an optional argument that they mean to leave out.
	gjson.GetBytes(t.InputSchema, "properties").ForEach(func(name, property gjson.Result) bool {
		if kind := property.Get("type").Str; instance[name.Str] == nil && kind != "" && kind != "null" {
			delete(instance, name.Str)
			delete(exact, name.Str)
		}
		return true
	})
	if err := parsed.Validate(instance); err != nil {
		return nil, t.misfit(err)
	}
	return Encode(exact)
}

func (t *Tool) misfit(cause error) error {
	return Fail(InvalidArguments, fmt.Sprintf("The arguments do not fit %s: %v.", t.Name, cause), t.usage())
}

// usage spells the tool's signature, as a hint.
func (t *Tool) usage() string {
	required := gjson.GetBytes(t.InputSchema, "required").Array()
	var parameters []string
	gjson.GetBytes(t.InputSchema, "properties").ForEach(func(key, property gjson.Result) bool {
		parameter := key.Str
		if !slices.ContainsFunc(required, func(name gjson.Result) bool { return name.Str == key.Str }) {
			parameter += "?"
		}
		if kind := property.Get("type"); kind.Exists() {
			parameter += ": " + kind.String()
		}
		parameters = append(parameters, parameter)
		return true
	})
	return fmt.Sprintf("Call it as %s(%s).", t.Name, strings.Join(parameters, ", "))
}
