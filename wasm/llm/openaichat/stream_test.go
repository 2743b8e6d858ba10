package openaichat_test

import (
	"testing"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/stream/streamtest"
)

func TestAnySplittingGivesTheSameEvents(t *testing.T) {
	streamtest.AnySplitting(t, streamConfig(), fullStream())
}

func FuzzDecoder(f *testing.F) {
	streamtest.Fuzz(f, streamConfig(), fullStream(), streamtest.Events(`{"error":{"code":503}}`))
}

func streamConfig() llm.Config { return llm.Config{API: "openai-chat", ID: "m"} }

func fullStream() string {
	return streamtest.Events(
		`{"choices":[{"delta":{"reasoning_content":"hm"}}]}`, `{"choices":[{"delta":{"content":"ż🙂"}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"read","arguments":"{"}},{"index":1,"id":"b","function":{"name":"read"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]},"finish_reason":"tool_calls"}]}`,
		`{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":2}}`, "[DONE]")
}
