// Package llmtest stands in for the vendors of models in tests: it judges requests
// by their published rules, and streams scripted replies. It shares no code with
// the encoders, so a mistake there is not repeated here.
//
// Where vendors of one protocol differ, the strictest rule that any server is known
// to apply holds, such as that roles alternate.
package llmtest

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
)

// The protocols, as llm.Config names them.
const (
	Chat      = "openai-chat"
	Responses = "openai-responses"
	Anthropic = "anthropic"
	Gemini    = "gemini"
)

// APIs lists the protocols.
func APIs() []string { return []string{Chat, Responses, Anthropic, Gemini} }

// Target is who receives a request.
type Target struct {
	API string
	// Provider is a preset's id, and adds that vendor's own rules for Chat. With
	// none, the extensions of every compatible server are accepted.
	Provider string
	// Model is needed only for Gemini, which names it in the URL. With none, the
	// rules of Gemini 3 apply.
	Model string
	// Resumes allows Anthropic's messages to end with a reply, which a pause_turn asks for.
	Resumes bool
}

// TargetOf reads the protocol from a URL or a path. API is empty if it is none.
func TargetOf(url string) Target {
	path, _, _ := strings.Cut(url, "?")
	for suffix, api := range map[string]string{"/chat/completions": Chat, "/responses": Responses, "/messages": Anthropic} {
		if strings.HasSuffix(path, suffix) {
			return Target{API: api}
		}
	}
	if rest, found := strings.CutSuffix(path, ":streamGenerateContent"); found {
		if _, model, found := strings.Cut(rest, "/models/"); found {
			return Target{API: Gemini, Model: model}
		}
	}
	return Target{}
}

// Validate reports every rule of a protocol that a request's body breaks.
func Validate(api string, body []byte) error { return Target{API: api}.Validate(body) }

// Validate reports every rule of the target that a request's body breaks.
func (t Target) Validate(body []byte) error {
	if !json.Valid(body) || !utf8.Valid(body) {
		return errors.New("the body is not JSON in UTF-8")
	}
	var types shapes
	var rules func(*verdict, gjson.Result)
	switch t.API {
	case Chat:
		types, rules = chatShapes(), (*verdict).chat
	case Responses:
		types, rules = responsesShapes(), (*verdict).responses
	case Anthropic:
		types, rules = anthropicShapes(), (*verdict).anthropic
	case Gemini:
		types, rules = geminiShapes(), (*verdict).gemini
	default:
		return fmt.Errorf("no protocol is called %q", t.API)
	}
	v := &verdict{Target: t, types: types, used: map[string]bool{}, patterns: map[string]*regexp.Regexp{}}
	request := gjson.ParseBytes(body)
	if v.conform("body", request, "Request"); len(v.faults) == 0 {
		rules(v, request)
		v.settled("the end")
	}
	return errors.Join(v.faults...)
}

// verdict collects the faults of one request.
type verdict struct {
	Target
	types  shapes
	faults []error
	// waiting holds the calls that have no result yet.
	waiting []string
	// used holds the ids and names that must be unique.
	used     map[string]bool
	patterns map[string]*regexp.Regexp
}

func (v *verdict) require(holds bool, at, format string, values ...any) {
	if !holds {
		v.faults = append(v.faults, fmt.Errorf("%s: %s", at, fmt.Sprintf(format, values...)))
	}
}

func (v *verdict) unique(at, kind, name string) {
	v.require(!v.used[kind+name], at, "the %s %q is used twice", kind, name)
	v.used[kind+name] = true
}

func (v *verdict) matches(at, kind, value, pattern string) {
	if v.patterns[pattern] == nil {
		v.patterns[pattern] = regexp.MustCompile("^" + pattern + "$")
	}
	v.require(v.patterns[pattern].MatchString(value), at, "the %s %q does not match %s", kind, value, pattern)
}

func (v *verdict) called(at, id string) {
	v.unique(at, "call id", id)
	v.waiting = append(v.waiting, id)
}

func (v *verdict) answered(at, id string) {
	i := slices.Index(v.waiting, id)
	v.require(i >= 0, at, "no call waits for the result %q", id)
	if i >= 0 {
		v.waiting = slices.Delete(v.waiting, i, i+1)
	}
}

// settled is for a place that only comes after all results.
func (v *verdict) settled(at string) {
	v.require(len(v.waiting) == 0, at, "the calls %q have no result before this", v.waiting)
	v.waiting = nil
}

// alternate checks that a user speaks first and last, and nobody twice in a row.
func (v *verdict) alternate(list string, messages []gjson.Result) {
	for i, message := range messages {
		v.require((message.Get("role").Str == "user") == (i%2 == 0), place(list, i), "roles must alternate, starting with user")
	}
	v.require(v.Resumes || messages[len(messages)-1].Get("role").Str == "user", list, "the last message must be the user's")
}

func (v *verdict) arguments(at, text string) {
	v.require(gjson.Valid(text) && gjson.Parse(text).IsObject(), at, "the arguments are not a JSON object")
}

func (v *verdict) image(at, mimeType, data string, accepted ...string) {
	v.require(slices.Contains(accepted, mimeType), at, "the media type %q is not one of %q", mimeType, accepted)
	_, err := base64.StdEncoding.DecodeString(data)
	v.require(err == nil && data != "", at, "the data is not base64")
}

// imageURL checks an image as both of OpenAI's protocols take it.
func (v *verdict) imageURL(at, url string) {
	if !strings.HasPrefix(url, "https://") {
		rest, isData := strings.CutPrefix(url, "data:")
		mimeType, data, _ := strings.Cut(rest, ";base64,")
		v.require(isData, at, "an image needs an https or data URL")
		v.image(at, mimeType, data, "image/png", "image/jpeg", "image/gif", "image/webp")
	}
}

func (v *verdict) tool(at, name, pattern string, schema gjson.Result, strict bool) {
	v.matches(at, "tool name", name, pattern)
	v.unique(at, "tool name", name)
	if !schema.IsObject() {
		return
	}
	v.require(schema.Get("type").Str == "object", at, `the schema's type must be "object"`)
	if v.API != Gemini {
		for _, key := range []string{"anyOf", "oneOf", "allOf"} {
			v.require(!schema.Get(key).Exists(), at, "the schema has %s at its root", key)
		}
	}
	err := resolve(schema.Raw)
	v.require(err == nil, at, "not a JSON Schema: %v", err)
	v.subschema(at, schema, strict)
}

// resolved holds the schemas found valid, because every request repeats them and the check is slow.
var resolved sync.Map

func resolve(schema string) error {
	if _, ok := resolved.Load(schema); ok {
		return nil
	}
	var parsed jsonschema.Schema
	if err := json.Unmarshal([]byte(schema), &parsed); err != nil {
		return err
	}
	if _, err := parsed.Resolve(nil); err != nil {
		return err
	}
	resolved.Store(strings.Clone(schema), true)
	return nil
}

func (v *verdict) subschema(at string, schema gjson.Result, strict bool) {
	kind := schema.Get("type")
	for _, name := range kind.Array() {
		v.matches(at, "schema type", name.Str, "(object|array|string|number|integer|boolean|null)")
	}
	v.require(v.API == Anthropic || kind.Str != "array" || schema.Get("items").Exists(), at, "an array's schema needs items")
	if strict && kind.Str == "object" {
		closed := schema.Get("additionalProperties").Type == gjson.False
		v.require(closed && len(schema.Get("required").Array()) == len(schema.Get("properties").Map()), at, "a strict schema must be closed and require every property")
	}
	if v.Provider == "moonshot" {
		v.require(!kind.Exists() || !schema.Get("anyOf").Exists(), at, "Moonshot refuses type beside anyOf")
		ref := schema.Map()["$ref"].Str
		v.require(ref == "" || strings.HasPrefix(ref, "#/$defs/"), at, "Moonshot takes $ref only into $defs")
	}
	for key, value := range schema.ForEach {
		switch key.Str {
		case "items", "additionalProperties":
			v.subschema(at+"."+key.Str, value, strict)
		case "properties", "$defs", "anyOf", "oneOf", "allOf":
			for name, inner := range value.ForEach {
				v.subschema(at+"."+name.String(), inner, strict)
			}
		}
	}
}

func place(list string, i int) string { return fmt.Sprintf("%s.%d", list, i) }
