package stream

import (
	"bytes"
	"encoding/json"
	"slices"

	"tabkeel/wasm/llm"
)

// head is the encoded start of the latest request. Its tools cost more to encode
// than all that a turn adds, and seldom change.
type head struct {
	withoutTools, whole []byte
	tools               []llm.ToolDefinition
}

func (h *head) encode(settings any, tools []llm.ToolDefinition, addTools func()) ([]byte, error) {
	withoutTools, err := json.Marshal(settings)
	if err != nil || bytes.Equal(withoutTools, h.withoutTools) && slices.EqualFunc(tools, h.tools, llm.ToolDefinition.Equal) {
		return h.whole, err
	}
	addTools()
	whole, err := json.Marshal(settings)
	if err == nil {
		*h = head{withoutTools, whole, tools}
	}
	return whole, err
}
