package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tabkeel/wasm/llm"
)

type object = map[string]any

// stream writes one reply as server-sent events.
type stream struct {
	Reply
	request Request
	// serial makes ids unique among a server's replies.
	serial int
	out    strings.Builder
	// cut is where a hanging reply stops: after the last piece that leaves a block open.
	cut int
}

func render(request Request, reply Reply, serial int) string {
	reply.Usage = cmp.Or(reply.Usage, &llm.Usage{Input: request.Tokens(), Output: 10})
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		call := &reply.Calls[i]
		call.Arguments = cmp.Or(call.Arguments, "{}")
		if call.ID == "" && request.API != Gemini {
			prefix := map[string]string{Chat: "c", Responses: "call_", Anthropic: "toolu_"}[request.API]
			call.ID = fmt.Sprintf("%s%05d%03d", prefix, serial, i)
		}
	}
	s := &stream{Reply: reply, request: request, serial: serial}
	map[string]func(){Chat: s.chat, Responses: s.responses, Anthropic: s.anthropic, Gemini: s.gemini}[request.API]()
	if reply.Hang {
		return s.out.String()[:s.cut]
	}
	return s.out.String()
}

func (s *stream) data(value object) { s.out.WriteString("data: " + encode(value) + "\n\n") }

func (s *stream) event(name string, value object) {
	value["type"] = name
	s.out.WriteString("event: " + name + "\n")
	s.data(value)
}

// halves sends text in two pieces.
func (s *stream) halves(text string, send func(piece string)) {
	if letters := []rune(text); len(letters) > 0 {
		send(string(letters[:len(letters)/2]))
		s.cut = s.out.Len()
		send(string(letters[len(letters)/2:]))
	}
}

func (s *stream) stop(end, calls, truncated string) string {
	if s.Truncated {
		return truncated
	}
	if len(s.Calls) > 0 {
		return calls
	}
	return end
}

func (s *stream) chat() {
	delta := func(delta object, finish any) {
		s.data(object{"object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}})
	}
	thinking := "reasoning_content"
	if slices.Contains([]string{"openrouter", "cerebras", "groq", "vllm", "ollama"}, s.request.Provider) {
		thinking = "reasoning"
	}
	delta(object{"role": "assistant"}, nil)
	if s.request.Provider == "mistral" {
		s.halves(s.Thinking, func(piece string) {
			delta(object{"content": []object{{"type": "thinking", "thinking": []object{{"type": "text", "text": piece}}}}}, nil)
		})
	} else if s.request.Provider != "openai" { // it keeps its thinking to itself
		s.halves(s.Thinking, func(piece string) { delta(object{thinking: piece}, nil) })
	}
	s.halves(s.Text, func(piece string) { delta(object{"content": piece}, nil) })
	for i, call := range s.Calls {
		delta(object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": ""}}}}, nil)
		s.halves(call.Arguments, func(piece string) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		})
	}
	delta(object{}, s.stop("stop", "tool_calls", "length"))
	s.data(object{"choices": []object{}, "usage": object{
		"prompt_tokens": s.Usage.Input, "completion_tokens": s.Usage.Output, "total_tokens": s.Usage.Input + s.Usage.Output,
		"prompt_tokens_details": object{"cached_tokens": s.Usage.CacheRead, "cache_write_tokens": s.Usage.CacheWrite},
	}})
	s.out.WriteString("data: [DONE]\n\n")
}

func (s *stream) responses() {
	output := []object{}
	item := func(item object, deltaEvent, text string, finished object) {
		index := len(output)
		s.event("response.output_item.added", object{"output_index": index, "item": item})
		s.halves(text, func(piece string) {
			s.event("response."+deltaEvent+".delta", object{"output_index": index, "item_id": item["id"], "delta": piece})
		})
		for key, value := range finished {
			item[key] = value
		}
		s.event("response.output_item.done", object{"output_index": index, "item": item})
		output = append(output, item)
	}
	s.event("response.created", object{"response": object{"status": "in_progress"}})
	if s.Thinking != "" {
		id := fmt.Sprint("rs_", s.serial)
		finished := object{"summary": []object{{"type": "summary_text", "text": s.Thinking}}}
		if strings.Contains(s.request.Get("include").Raw, "reasoning.encrypted_content") {
			finished["encrypted_content"] = sign(Responses, s.request.Model, id)
		}
		item(object{"type": "reasoning", "id": id, "summary": []object{}}, "reasoning_summary_text", s.Thinking, finished)
	}
	if s.Text != "" {
		phase := s.stop("final_answer", "commentary", "final_answer")
		item(object{"type": "message", "id": fmt.Sprint("msg_", s.serial), "role": "assistant", "phase": phase, "status": "in_progress", "content": []object{}},
			"output_text", s.Text, object{"status": "completed", "content": []object{{"type": "output_text", "text": s.Text, "annotations": []object{}}}})
	}
	for i, call := range s.Calls {
		item(object{"type": "function_call", "id": fmt.Sprintf("fc_%d_%d", s.serial, i), "call_id": call.ID, "name": call.Name, "arguments": "", "status": "in_progress"},
			"function_call_arguments", call.Arguments, object{"status": "completed", "arguments": call.Arguments})
	}
	status := s.stop("completed", "completed", "incomplete")
	response := object{"status": status, "output": output, "error": nil, "usage": object{
		"input_tokens": s.Usage.Input, "output_tokens": s.Usage.Output,
		"input_tokens_details": object{"cached_tokens": s.Usage.CacheRead, "cache_write_tokens": s.Usage.CacheWrite},
	}}
	if s.Truncated {
		response["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	s.event("response."+status, object{"response": response})
}

func (s *stream) anthropic() {
	index := 0
	block := func(start object, deltaType, field, text string) {
		delta := func(delta object) { s.event("content_block_delta", object{"index": index, "delta": delta}) }
		s.event("content_block_start", object{"index": index, "content_block": start})
		s.halves(text, func(piece string) { delta(object{"type": deltaType, field: piece}) })
		if field == "thinking" {
			delta(object{"type": "signature_delta", "signature": s.request.signThinking(len(s.request.Messages()), text)})
		}
		s.event("content_block_stop", object{"index": index})
		index++
	}
	s.event("message_start", object{"message": object{"role": "assistant", "content": []object{}, "usage": object{
		"input_tokens": s.Usage.Input - s.Usage.CacheRead - s.Usage.CacheWrite, "output_tokens": 1,
		"cache_read_input_tokens": s.Usage.CacheRead, "cache_creation_input_tokens": s.Usage.CacheWrite,
	}}})
	s.event("ping", object{})
	if s.Thinking != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", s.Thinking)
	}
	if s.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", s.Text)
	}
	for _, call := range s.Calls {
		block(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Arguments)
	}
	s.event("message_delta", object{
		"delta": object{"stop_reason": s.stop("end_turn", "tool_use", "max_tokens")},
		"usage": object{"input_tokens": nil, "output_tokens": s.Usage.Output},
	})
	s.event("message_stop", object{})
}

// gemini signs the first call, or an empty last part if there is no call.
func (s *stream) gemini() {
	content := func(part object) object { return object{"role": "model", "parts": []object{part}} }
	send := func(part object) { s.data(object{"candidates": []object{{"content": content(part)}}}) }
	signature := sign(Gemini, s.request.Model)
	s.halves(s.Thinking, func(piece string) { send(object{"text": piece, "thought": true}) })
	s.halves(s.Text, func(piece string) { send(object{"text": piece}) })
	for i, call := range s.Calls {
		function := object{"name": call.Name, "args": json.RawMessage(call.Arguments)}
		if call.ID != "" {
			function["id"] = call.ID
		}
		part := object{"functionCall": function}
		if i == 0 {
			part["thoughtSignature"] = signature
		}
		send(part)
		s.cut = s.out.Len()
	}
	last := object{"text": ""}
	if len(s.Calls) == 0 && s.Thinking != "" {
		last["thoughtSignature"] = signature
	}
	s.data(object{
		"candidates": []object{{"content": content(last), "finishReason": s.stop("STOP", "STOP", "MAX_TOKENS")}},
		"usageMetadata": object{
			"promptTokenCount": s.Usage.Input, "cachedContentTokenCount": s.Usage.CacheRead,
			"candidatesTokenCount": s.Usage.Output - s.Usage.Output/2, "thoughtsTokenCount": s.Usage.Output / 2,
		},
	})
}

func errorBody(api string, reply Reply) string {
	switch api {
	case Anthropic:
		return encode(object{"type": "error", "error": object{"message": reply.Text}})
	case Gemini:
		return encode(object{"error": object{"code": reply.Status, "message": reply.Text}})
	}
	return encode(object{"error": object{"message": reply.Text}})
}

func encode(value object) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic("llmtest: Gemini cannot send arguments that are not JSON: " + err.Error())
	}
	return string(text)
}
