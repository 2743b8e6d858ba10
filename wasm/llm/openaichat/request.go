// Package openaichat speaks OpenAI's Chat Completions protocol, as OpenAI and
// the many compatible servers do.
package openaichat

import (
	"encoding/json"
	"slices"
	"strings"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/stream"
	"tabkeel/wasm/llm/transcript"
)

// reasoningContent is the signature of thinking that came in the field of that
// name. Servers that use the field want it back; others refuse it.
const reasoningContent = "reasoning_content"

// Quirks are the ways in which one server differs from most.
type Quirks struct {
	// MaxCompletionTokens sends the limit under that name instead of max_tokens.
	MaxCompletionTokens bool
}

// Protocol implements stream.Protocol.
type Protocol struct {
	config llm.Config
	quirks Quirks
}

// New sets the protocol up for one model.
func New(config llm.Config, quirks Quirks) *Protocol { return &Protocol{config, quirks} }

// Path implements stream.Protocol.
func (*Protocol) Path() string { return "chat/completions" }

// Header implements stream.Protocol.
func (*Protocol) Header(key string) map[string]string {
	if key == "" {
		return map[string]string{}
	}
	return map[string]string{"authorization": "Bearer " + key}
}

type settings struct {
	Model               string          `json:"model"`
	Stream              bool            `json:"stream"`
	StreamOptions       json.RawMessage `json:"stream_options"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Tools               []tool          `json:"tools,omitempty"`
}

// tool is a definition or a call: the two have one shape.
type tool struct {
	ID       string   `json:"id,omitempty"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   string          `json:"arguments,omitempty"`
}

type message struct {
	Role             string `json:"role"`
	ToolCallID       string `json:"tool_call_id,omitempty"`
	ReasoningContent string `json:"reasoning_content,omitempty"`
	Content          any    `json:"content"`
	ToolCalls        []tool `json:"tool_calls,omitempty"`
}

type part struct {
	Type     string   `json:"type"`
	Text     string   `json:"text,omitempty"`
	ImageURL imageURL `json:"image_url,omitzero"`
}

type imageURL struct {
	URL string `json:"url"`
}

// EncodeRequest implements stream.Protocol.
func (p *Protocol) EncodeRequest(request stream.Request) ([]byte, error) {
	system, tools, turns := request.System, request.Tools, request.Encoded
	head := settings{Model: p.config.ID, Stream: true, StreamOptions: json.RawMessage(`{"include_usage":true}`)}
	if p.quirks.MaxCompletionTokens {
		head.MaxCompletionTokens = p.config.MaxTokens
	} else {
		head.MaxTokens = p.config.MaxTokens
	}
	for _, t := range tools {
		head.Tools = append(head.Tools, tool{Type: "function", Function: function{Name: t.Name, Description: t.Description, Parameters: stream.Schema(t)}})
	}
	if system != "" {
		first, err := json.Marshal(message{Role: "system", Content: system})
		if err != nil {
			return nil, err
		}
		turns = append([][]byte{first}, turns...)
	}
	return stream.Body(head, "messages", turns)
}

// EncodeTurn implements stream.Protocol.
func (*Protocol) EncodeTurn(turn transcript.Turn) ([]byte, error) {
	if turn.Role == llm.Assistant {
		return json.Marshal(assistantMessage(turn.Content))
	}
	var messages []message
	// A tool message holds only text, so images follow all the results.
	var content []llm.Block
	for _, result := range turn.Results {
		text := join(result.Content)
		if text == "" {
			text = "The image follows."
		}
		messages = append(messages, message{Role: "tool", ToolCallID: result.CallID, Content: text})
		for _, block := range result.Content {
			if isImage(block) {
				content = append(content, llm.Block{Type: llm.Text, Text: "Image returned by " + result.Tool + " (call " + result.CallID + "):"}, block)
			}
		}
	}
	if content = append(content, turn.Content...); len(content) > 0 {
		messages = append(messages, userMessage(content))
	}
	list, err := json.Marshal(messages)
	if err != nil {
		return nil, err
	}
	return list[1 : len(list)-1], nil
}

func assistantMessage(content []llm.Block) message {
	reply := message{Role: "assistant"}
	if text := join(content); text != "" {
		reply.Content = text
	}
	for _, block := range content {
		if block.Type == llm.ToolCall {
			reply.ToolCalls = append(reply.ToolCalls, tool{ID: block.ID, Type: "function", Function: function{Name: block.Name, Arguments: block.Arguments}})
		} else if block.Type == llm.Thinking && block.Signature == reasoningContent {
			reply.ReasoningContent += block.Text
		}
	}
	return reply
}

// userMessage uses a plain string where it can: text-only servers refuse parts.
func userMessage(content []llm.Block) message {
	if !slices.ContainsFunc(content, isImage) {
		return message{Role: "user", Content: join(content)}
	}
	parts := make([]part, len(content))
	for i, block := range content {
		if isImage(block) {
			parts[i] = part{Type: "image_url", ImageURL: imageURL{"data:" + block.MimeType + ";base64," + block.Data}}
		} else {
			parts[i] = part{Type: "text", Text: block.Text}
		}
	}
	return message{Role: "user", Content: parts}
}

func isImage(block llm.Block) bool { return block.Type == llm.Image }

func join(content []llm.Block) string {
	var texts []string
	for _, block := range content {
		if block.Type == llm.Text {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}
