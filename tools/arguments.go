package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
)

// MaxArguments is the largest arguments that a call may have, in bytes.
const MaxArguments = 32 << 20

func (t *Tool) resolve() (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	var resolved *jsonschema.Resolved
	err := json.Unmarshal(t.InputSchema, &schema)
	if err == nil {
		// The validator knows two drafts, by their exact names; the older ones are nearest to draft 7.
		if strings.Contains(schema.Schema, "draft-0") {
			schema.Schema = "http://json-schema.org/draft-07/schema#"
		} else {
			schema.Schema = ""
		}
		dropForeignPatterns(&schema)
		resolved, err = schema.Resolve(nil)
	}
	if err != nil {
		return nil, Fail(InvalidArguments, fmt.Sprintf("The inputSchema of %s is not a usable JSON Schema: %v.", t.Name, err),
			"The tool's author has to correct its schema.")
	}
	return resolved, nil
}

// dropForeignPatterns leaves to the tool itself the patterns that JavaScript has
// and Go has not, such as lookahead. The tool would otherwise be unusable.
func dropForeignPatterns(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if _, err := regexp.Compile(schema.Pattern); err != nil {
		schema.Pattern = ""
	}
	inner := slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf, schema.PrefixItems, schema.ItemsArray,
		[]*jsonschema.Schema{schema.Items, schema.AdditionalProperties, schema.PropertyNames, schema.Then, schema.Else})
	for _, named := range []map[string]*jsonschema.Schema{schema.Properties, schema.Defs, schema.Definitions} {
		for _, member := range named {
			inner = append(inner, member)
		}
	}
	for _, member := range inner {
		dropForeignPatterns(member)
	}
}

// CheckSchema reports whether the tool's InputSchema can be used to validate.
func (t *Tool) CheckSchema() error {
	_, err := t.resolve()
	return err
}

// validate returns the arguments that the tool will get. They are encoded anew,
// so that a repeated key cannot show the user one value and the tool another.
func (t *Tool) validate(args json.RawMessage) (json.RawMessage, error) {
	if len(args) > MaxArguments {
		return nil, Fail(TooLarge, fmt.Sprintf("The arguments are over the limit of %d MiB.", MaxArguments>>20), "Send less in one call.")
	}
	schema, err := t.resolved()
	if err != nil {
		return nil, err
	}
	if trimmed := string(bytes.TrimSpace(args)); trimmed == "" || trimmed == "null" {
		args = json.RawMessage("{}")
	}
	// The validator wants float64, which would round a long id, so the tool gets a second reading.
	var instance, exact map[string]any
	decoder := json.NewDecoder(bytes.NewReader(args))
	decoder.UseNumber()
	if err := cmp.Or(json.Unmarshal(args, &instance), decoder.Decode(&exact)); err != nil {
		return nil, Fail(InvalidArguments, fmt.Sprintf("The arguments of %s are not a complete JSON object, so nothing ran: %v.", t.Name, err),
			"Call it again with valid JSON. If the call was cut off, send less in one call.")
	}
	// Models write null for an optional argument that they mean to leave out.
	for name, property := range schema.Schema().Properties {
		if instance[name] == nil && property.Type != "" && property.Type != "null" {
			delete(instance, name)
			delete(exact, name)
		}
	}
	if err := schema.Validate(instance); err != nil {
		return nil, Fail(InvalidArguments, fmt.Sprintf("The arguments do not fit %s: %s.", t.Name, describe(err)), t.usage(schema.Schema().Required))
	}
	return Encode(exact)
}

// describe shortens the validator's chain of places to the innermost one.
func describe(err error) string {
	message, place := err.Error(), ""
	for {
		rest, ok := strings.CutPrefix(message, "validating ")
		if !ok {
			break
		}
		place, message, _ = strings.Cut(rest, ": ")
	}
	if strings.HasPrefix(place, "/") {
		message = strings.TrimPrefix(strings.ReplaceAll(place, "/properties/", "."), ".") + ": " + message
	}
	// The message quotes the value, which may be a whole file.
	if runes := []rune(message); len(runes) > 400 {
		message = string(runes[:200]) + " … " + string(runes[len(runes)-200:])
	}
	return message
}

// usage spells the tool's signature, as a hint.
func (t *Tool) usage(required []string) string {
	var parameters []string
	gjson.GetBytes(t.InputSchema, "properties").ForEach(func(key, property gjson.Result) bool {
		parameter := key.Str
		if !slices.Contains(required, key.Str) {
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
