package stream

import (
	"strconv"
	"strings"
)

// Anything smaller is some other number: no model has such a window.
const leastWindow = 128

func overflows(text string) bool {
	return mentions(text,
		"context_length_exceeded", "exceeds the context window", // OpenAI, Cerebras
		"prompt is too long", "request_too_large", "exceed context limit", // Anthropic
		"maximum context length", "maximum model length", // OpenRouter, Mistral, DeepSeek, vLLM
		"maximum prompt length",                                                                       // xAI
		"reduce the length of the messages",                                                           // Groq
		"exceeded model token limit",                                                                  // Moonshot
		"range of input length",                                                                       // Qwen
		"exceeds the available context size", "exceed_context_size", "context size has been exceeded", // llama.cpp
		"greater than the context length", "context length of only", // LM Studio
		"prompt too long",               // Ollama
		"model_context_window_exceeded", // Z.ai
	) || strings.Contains(text, "input token count") && strings.Contains(text, "exceeds the maximum") // Gemini
}

// statedWindow finds the context size in an overflow's text, or returns 0. The
// text also counts the request, so only the words before a number tell which it is.
func statedWindow(text string) int {
	for _, before := range []string{
		"n_ctx", "available context size", // llama.cpp, LM Studio
		"context length of only",                                                            // LM Studio
		"maximum context length is", "maximum context length of", "maximum model length of", // OpenAI, OpenRouter, DeepSeek, vLLM
		"configured limit of",        // OpenAI
		"too large for model with",   // Mistral
		"maximum prompt length is",   // xAI
		"number of tokens allowed",   // Gemini
		"exceeded model token limit", // Moonshot
		"input length should be [1,", // Qwen
		"while limit is",             // Cerebras
		" > ", ` \u003e `,            // Anthropic
	} {
		_, rest, _ := strings.Cut(text, before)
		rest = strings.TrimLeft(rest, ` :("\`)
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789,"))]
		if window, err := strconv.ParseInt(strings.ReplaceAll(digits, ",", ""), 10, 32); err == nil && window >= leastWindow {
			return int(window)
		}
	}
	return 0
}
