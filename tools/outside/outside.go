// Package outside turns a tool that is defined outside the runtime, in the shape
// that WebMCP and MCP share, into one that the gate can run.
package outside

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/nesting"
	"tabkeel/tools/policy"
)

// Definition describes an outside tool.
type Definition struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// InputSchema is a JSON Schema of an object. Without one, any object is taken.
	InputSchema json.RawMessage `json:"inputSchema,omitempty"`
	// Annotations make the tool read-only when readOnlyHint is the boolean true.
	Annotations json.RawMessage `json:"annotations,omitempty"`
	// Timeout is in milliseconds.
	Timeout int `json:"timeout,omitempty"`
}

// Execute runs the tool where it lives, and returns its result as JSON.
type Execute func(ctx context.Context, call *tools.Call) (json.RawMessage, error)

// A description is cut at maxDescription bytes, and a larger schema is refused.
const (
	maxDescription = 8 << 10
	maxSchema      = 256 << 10
)

// New makes a tool of a definition, under a name that every vendor takes.
func New(definition Definition, source, origin string, execute Execute) (*tools.Tool, error) {
	if strings.TrimSpace(definition.Name) == "" || len(definition.Name) > 256 {
		return nil, tools.Fail(tools.InvalidArguments, "A tool's name must be 1 to 256 bytes.", "Give the tool a name.")
	}
	if len(definition.InputSchema) > maxSchema {
		return nil, tools.Fail(tools.TooLarge, fmt.Sprintf("The inputSchema of %s is over %d KiB.", definition.Name, maxSchema>>10), "Give it a smaller one.")
	}
	schema, err := objectSchema(definition)
	if err != nil {
		return nil, err
	}
	tool := &tools.Tool{
		Name: portable(definition.Name), Label: definition.Name, Source: source, Fingerprint: definition.fingerprint(origin), InputSchema: schema,
		Description: strings.ToValidUTF8(definition.Description[:min(len(definition.Description), maxDescription)], ""),
		Effect:      policy.Act, Origin: origin, Timeout: time.Duration(max(definition.Timeout, 0)) * time.Millisecond,
		Run: func(ctx context.Context, call *tools.Call) (any, error) {
			result, err := execute(ctx, call)
			if err != nil {
				return nil, err
			}
			return DataOf(result)
		},
	}
	if gjson.GetBytes(definition.Annotations, "readOnlyHint").Type == gjson.True {
		tool.Effect = policy.Read
	}
	return tool, tool.CheckSchema()
}

// objectSchema adds what vendors insist on and authors leave out.
func objectSchema(definition Definition) (json.RawMessage, error) {
	schema := gjson.ParseBytes(definition.InputSchema)
	kind := schema.Get("type")
	if schema.Type != gjson.Null && (!schema.IsObject() || kind.Exists() && kind.Str != "object") {
		return nil, tools.Fail(tools.InvalidArguments, fmt.Sprintf("The inputSchema of %s does not describe an object.", definition.Name),
			`Use {"type": "object", "properties": {…}}.`)
	}
	members := []string{`"type":"object"`}
	if !schema.Get("properties").Exists() {
		members = append(members, `"properties":{}`)
	}
	schema.ForEach(func(key, value gjson.Result) bool {
		if key.Exists() && key.Str != "type" {
			members = append(members, key.Raw+":"+value.Raw)
		}
		return true
	})
	return json.RawMessage("{" + strings.Join(members, ",") + "}"), nil
}

// content is the data of a result that came as a list of content blocks.
type content struct {
	Text       string          `json:"text"`
	Images     []tools.Image   `json:"images,omitempty"`
	Structured json.RawMessage `json:"structuredContent,omitempty"`
}

// DataOf unpacks {content: [{type, …}]}, and passes any other result on as it is.
func DataOf(raw json.RawMessage) (any, error) {
	if err := nesting.Check(raw); err != nil {
		return nil, tools.Fail(tools.TooLarge, fmt.Sprintf("The tool ran, but its result is %v.", err), "Do not repeat what it changed. Ask for less.")
	}
	result := gjson.ParseBytes(raw)
	blocks := result.Get("content")
	if !isBlockList(blocks) {
		return json.RawMessage(cmp.Or(result.Raw, "null")), nil
	}
	data := content{Structured: json.RawMessage(result.Get("structuredContent").Raw)}
	if len(data.Structured) == 0 {
		data.Structured = extras(result)
	}
	var texts []string
	for _, block := range blocks.Array() {
		switch block.Get("type").Str {
		case "text":
			texts = append(texts, block.Get("text").String())
		case "image":
			if image, usable := imageOf(block.Get("data").Str); usable {
				data.Images = append(data.Images, image)
			} else {
				texts = append(texts, imageLeftOut)
			}
		default:
			texts = append(texts, block.Raw)
		}
	}
	data.Text = strings.Join(texts, "\n")
	if result.Get("isError").Type == gjson.True {
		return nil, tools.Fail(tools.Failed, cmp.Or(data.Text, "The tool reported an error."), "Correct the call if the message says how; otherwise tell the user.")
	}
	return data, nil
}

// extras are the app's own members beside content, such as the total of {content: [], total: 0}.
func extras(result gjson.Result) json.RawMessage {
	var members []string
	result.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "content", "isError", "_meta", "resultType":
		default:
			members = append(members, key.Raw+":"+value.Raw)
		}
		return true
	})
	if members == nil {
		return nil
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

// isBlockList tells content blocks from an app's own list that is named content.
func isBlockList(blocks gjson.Result) bool {
	for _, block := range blocks.Array() {
		switch block.Get("type").Str {
		case "text", "image", "audio", "resource", "resource_link":
		default:
			return false
		}
	}
	return blocks.IsArray()
}
