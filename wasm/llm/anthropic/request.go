// Package anthropic speaks Anthropic's Messages protocol.
package anthropic

import (
	"encoding/json"
	"strings"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/stream"
	"tabkeel/wasm/llm/transcript"
)

const (
	defaultMaxTokens = 16384
	// redacted starts the signature of a thinking block whose text is withheld.
	// Real signatures are base64, so they hold no colon.
	redacted  = "redacted:"
	ephemeral = `{"type":"ephemeral"}`
)

// Protocol implements stream.Protocol.
type Protocol struct {
	model     string
	maxTokens int
}

// New sets the protocol up for one model.
func New(config llm.Config) *Protocol {
	limit := config.MaxTokens
	if limit == 0 { // the protocol requires one
		limit = defaultMaxTokens
		if config.ContextWindow > 0 {
			limit = min(limit, max(1, config.ContextWindow/4))
		}
	}
	return &Protocol{config.ID, limit}
}

// Path implements stream.Protocol.
func (*Protocol) Path() string { return "messages" }

// Header implements stream.Protocol.
func (*Protocol) Header(key string) map[string]string {
	header := map[string]string{"anthropic-version": "2023-06-01", "anthropic-dangerous-direct-browser-access": "true"}
	if key != "" {
		header["x-api-key"] = key
	}
	return header
}

type settings struct {
	Model        string          `json:"model"`
	Stream       bool            `json:"stream"`
	MaxTokens    int             `json:"max_tokens"`
	CacheControl json.RawMessage `json:"cache_control"`
	Tools        []tool          `json:"tools,omitempty"`
	System       []block         `json:"system,omitempty"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"input_schema"`
}

type message struct {
	Role    llm.Role `json:"role"`
	Content []block  `json:"content"`
}

type block struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	Source       source          `json:"source,omitzero"`
	Thinking     *string         `json:"thinking,omitempty"` // sent even when empty
	Signature    string          `json:"signature,omitempty"`
	Data         string          `json:"data,omitempty"`
	ID           string          `json:"id,omitempty"`
	Name         string          `json:"name,omitempty"`
	Input        json.RawMessage `json:"input,omitempty"`
	ToolUseID    string          `json:"tool_use_id,omitempty"`
	IsError      bool            `json:"is_error,omitempty"`
	Content      []block         `json:"content,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

// EncodeRequest implements stream.Protocol. The cache control at the top follows
// the conversation's end without rewriting a message; the one on the system
// prompt lets other conversations share the tools and the prompt.
func (p *Protocol) EncodeRequest(request stream.Request) ([]byte, error) {
	system, tools, turns := request.System, request.Tools, request.Encoded
	head := settings{Model: p.model, Stream: true, MaxTokens: p.maxTokens, CacheControl: json.RawMessage(ephemeral)}
	for _, t := range tools {
		head.Tools = append(head.Tools, tool{t.Name, t.Description, stream.Schema(t)})
	}
	if strings.TrimSpace(system) != "" {
		head.System = []block{{Type: "text", Text: system, CacheControl: json.RawMessage(ephemeral)}}
	}
	return stream.Body(head, "messages", turns)
}

// EncodeTurn implements stream.Protocol.
func (*Protocol) EncodeTurn(turn transcript.Turn) ([]byte, error) {
	var content []block
	for _, result := range turn.Results {
		content = append(content, block{Type: "tool_result", ToolUseID: result.CallID, IsError: result.IsError, Content: blocks(result.Content)})
	}
	return json.Marshal(message{turn.Role, append(content, blocks(turn.Content)...)})
}

func blocks(content []llm.Block) []block {
	var encoded []block
	for _, b := range content {
		switch b.Type {
		case llm.Image:
			encoded = append(encoded, image(b))
		case llm.ToolCall:
			encoded = append(encoded, block{Type: "tool_use", ID: b.ID, Name: b.Name, Input: json.RawMessage(b.Arguments)})
		case llm.Thinking:
			if data, found := strings.CutPrefix(b.Signature, redacted); found {
				encoded = append(encoded, block{Type: "redacted_thinking", Data: data})
			} else if b.Signature != "" { // unsigned thinking is refused
				encoded = append(encoded, block{Type: "thinking", Thinking: &b.Text, Signature: b.Signature})
			}
		default:
			encoded = append(encoded, block{Type: "text", Text: b.Text})
		}
	}
	return encoded
}

// image leaves out a type that would have every later request refused.
func image(b llm.Block) block {
	switch b.MimeType {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return block{Type: "image", Source: source{"base64", b.MimeType, b.Data}}
	}
	return block{Type: "text", Text: "(An image of type " + b.MimeType + " is left out: this model cannot read that type.)"}
}
