package responses_test

import (
	"strings"
	"testing"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/stream/streamtest"
)

func TestAnySplittingGivesTheSameEvents(t *testing.T) { streamtest.AnySplitting(t, config(), full()) }

func FuzzDecoder(f *testing.F) {
	streamtest.Fuzz(f, config(), full(), streamtest.Events(`{"type":"response.failed","response":{"error":{"code":"server_error"}}}`))
}

const completed = `{"type":"response.completed","response":{"usage":{"input_tokens":100,"output_tokens":9,"input_tokens_details":{"cached_tokens":60,"cache_write_tokens":5}}}}`

func config() llm.Config { return llm.Config{API: "openai-responses", ID: "m"} }

func full() string {
	return streamtest.Events(
		`{"type":"response.output_item.added","output_index":0,"item":{"type":"reasoning","id":"rs_1","encrypted_content":"early"}}`,
		`{"type":"response.reasoning_summary_text.delta","output_index":0,"delta":"a"}`,
		`{"type":"response.reasoning_summary_part.added","output_index":0,"summary_index":1}`,
		`{"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"a"},{"type":"summary_text","text":"b"}],"encrypted_content":"E"}}`,
		`{"type":"response.output_item.added","output_index":1,"item":{"type":"message","id":"msg_1"}}`,
		`{"type":"response.output_text.delta","output_index":1,"delta":"ż🙂"}`,
		`{"type":"response.output_item.done","output_index":1,"item":{"type":"message","id":"msg_1","phase":"commentary","content":[{"type":"output_text","text":"ż🙂"}]}}`,
		`{"type":"response.output_item.added","output_index":2,"item":{"type":"function_call","id":"fc_1","call_id":"c1","name":"read"}}`,
		`{"type":"response.output_item.added","output_index":3,"item":{"type":"function_call","id":"fc_2","call_id":"c2","name":"read"}}`,
		`{"type":"response.function_call_arguments.delta","output_index":3,"delta":"{\"wrong"}`,
		`{"type":"response.function_call_arguments.delta","output_index":2,"delta":"{\"a\""}`,
		`{"type":"response.output_item.done","output_index":2,"item":{"type":"function_call","id":"fc_1","arguments":"{\"a\":1}"}}`,
		`{"type":"response.output_item.done","output_index":3,"item":{"type":"function_call","id":"fc_2","arguments":"{\"a\":2}"}}`,
		completed)
}

func reply(t *testing.T) llm.Message {
	return streamtest.Play(t, config(), llm.Request{}, full()).Message
}

func send(t *testing.T, result []llm.Block, replies ...llm.Message) streamtest.Outcome {
	return streamtest.Play(t, config(), streamtest.Loop(result, replies...), full())
}

func TestOptionalArgumentsStayOptional(t *testing.T) {
	request := streamtest.Loop(nil)
	request.Tools[0].InputSchema = []byte(`{"type":"object","properties":{"limit":{"type":"integer"}}}`)
	streamtest.Play(t, config(), request, full()).Sent(t, "tools.0.strict", "false")
}

func TestReplyIsReplayedInOrder(t *testing.T) {
	got := reply(t)
	if got.Stop != llm.StopTools || got.Content[0].Text != "a\n\nb" || *got.Usage != (llm.Usage{Input: 100, Output: 9, CacheRead: 60, CacheWrite: 5}) {
		t.Errorf("got %+v", got)
	}
	send(t, nil, got).Sent(t, "input.#.id", `["rs_1","msg_1","fc_1","fc_2"]`, "input.1.encrypted_content", `"E"`, "input.1.summary.#.text", `["a","b"]`,
		"input.2.phase", `"commentary"`, "input.#.arguments", `["{\"a\":1}","{\"a\":2}"]`, "input.#.call_id", `["c1","c2","c1","c2"]`,
		"store", "false", "prompt_cache_key", `"c1"`, "reasoning", "")
}

func TestIDsGoWithTheirReasoning(t *testing.T) {
	unsealed, trailing := reply(t), reply(t)
	unsealed.Content[0].Signature = `{"id":"rs_1"}`
	trailing.Content = []llm.Block{trailing.Content[2], trailing.Content[0]}
	for _, message := range []llm.Message{streamtest.Unsigned(reply(t)), unsealed, trailing} {
		send(t, nil, message).Sent(t, "input.#.id", "[]")
	}
}

func TestRefusedReasoningIsLeftOut(t *testing.T) {
	refusal := streamtest.Events(`{"type":"error","code":"invalid_encrypted_content","message":"no"}`)
	got := streamtest.Play(t, config(), streamtest.Loop(nil, reply(t)), refusal, full())
	got.Requests = got.Requests[1:]
	got.Sent(t, "input.#.id", "[]")
}

func TestImagesInResults(t *testing.T) {
	images := []llm.Block{{Type: llm.Image, MimeType: "image/png", Data: "iVBORw0KGgo="}, {Type: llm.Image, MimeType: "image/bmp", Data: "AAAA"}}
	send(t, images, reply(t)).Sent(t, "input.5.output.#.type", `["input_image","input_text"]`)
}

func TestThinkingSetting(t *testing.T) {
	for level, want := range map[string]string{"off": `{"effort":"none"}`, "high": `{"effort":"high","summary":"auto"}`} {
		c := config()
		c.Thinking, c.MaxTokens = level, 1
		streamtest.Play(t, c, streamtest.Loop(nil), full()).Sent(t, "reasoning", want, "max_output_tokens", "16")
	}
}

func TestEndings(t *testing.T) {
	for event, want := range map[string]string{
		completed: "end",
		`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`:                        "length",
		`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`:                           "refusal",
		`{"type":"response.completed","response":{"output":[{"type":"message","content":[{"type":"refusal","refusal":"no"}]}]}}`: "refusal",
		`{"type":"response.failed","response":{"error":{"code":"server_error","message":"x"}}}`:                                  "server_error",
		`{"type":"response.failed","response":{"error":{"code":"invalid_prompt","message":"x"}}}`:                                "rejected",
		`{"type":"error","code":"rate_limit_exceeded","message":"x"}`:                                                            "rate_limit",
		`{"type":"error","error":{"code":"context_length_exceeded"}}`:                                                            "overflow",
		`{"type":"response.output_text.delta","output_index":7,"delta":"x"}`:                                                     "stream_broken",
		"[DONE]": "stream_broken",
	} {
		streamtest.Play(t, config(), llm.Request{}, streamtest.Events(event)).Ended(t, want)
	}
}

func TestEventsWithoutAnOutputIndex(t *testing.T) {
	stream := strings.NewReplacer(`"output_index":0,`, "", `"output_index":1,`, "", `"output_index":2,"item"`, `"item"`, `"output_index":3,"item"`, `"item"`,
		`"output_index":2`, `"item_id":"fc_1"`, `"output_index":3`, `"item_id":"fc_2"`).Replace(full())
	got := streamtest.Play(t, config(), llm.Request{}, stream).Message
	if calls := got.Calls(); got.Text() != "ż🙂" || len(calls) != 2 || calls[0].Arguments != `{"a":1}` || calls[1].Arguments != `{"a":2}` {
		t.Errorf("got %+v", got)
	}
}
