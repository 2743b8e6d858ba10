package llmtest_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"tabkeel/wasm/fetch"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/connect"
	"tabkeel/wasm/llm/llmtest"
)

func says(text string) llm.Message {
	return llm.Message{Role: llm.User, Content: []llm.Block{{Type: llm.Text, Text: text}}}
}

func TestAReplyArrivesAndIsTakenBack(t *testing.T) {
	for _, api := range llmtest.APIs() {
		t.Run(api, func(t *testing.T) {
			server := llmtest.NewServer(t)
			usage := llm.Usage{Input: 100, Output: 7, CacheRead: 60}
			server.Reply(llmtest.Reply{Thinking: "Hmm.", Text: "Żółw.", Calls: []llmtest.Call{{Name: "a", Arguments: `{"n":1}`}, {Name: "a"}}, Usage: &usage})
			server.Decide(func(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: r.API, Truncated: true} })
			model, err := connect.New(llm.Config{API: api, BaseURL: "http://localhost:1/v1", ID: "m", Thinking: "low"}, server.Fetch)
			if err != nil {
				t.Fatal(err)
			}
			request := llm.Request{System: "Be brief.", Tools: []llm.ToolDefinition{{Name: "a"}}, Messages: []llm.Message{says("Hi.")}}
			reply, err := model.Stream(t.Context(), request, llm.Listener{})
			if err != nil || reply.Content[0].Text != "Hmm." || reply.Text() != "Żółw." || len(reply.Calls()) != 2 ||
				reply.Calls()[0].Arguments != `{"n":1}` || reply.Stop != llm.StopTools || *reply.Usage != usage {
				t.Fatalf("got %+v, %v", reply, err)
			}
			request.Messages = append(request.Messages, reply, says("Go on."))
			if reply, err = model.Stream(t.Context(), request, llm.Listener{}); err != nil || reply.Text() != api || reply.Stop != llm.StopLength {
				t.Fatalf("got %+v, %v", reply, err)
			}
			requests := server.Requests()
			if err := requests[1].Extends(requests[0]); err != nil || len(requests) != 2 || !strings.Contains(requests[1].System().Raw, "Be brief.") {
				t.Errorf("%d requests, %v", len(requests), err)
			}
		})
	}
}

type complaints []string

func (c *complaints) Errorf(format string, values ...any) {
	*c = append(*c, fmt.Sprintf(format, values...))
}

// replayed gives a valid request that holds signed thinking, and the one before it.
func replayed(t *testing.T, api string) (first, second llmtest.Request) {
	t.Helper()
	server := llmtest.NewServer(t)
	server.Reply(llmtest.Reply{Thinking: "Hmm.", Text: "Yes."}, llmtest.Reply{Text: "So."})
	model, err := connect.New(llm.Config{API: api, BaseURL: "http://localhost:1/v1", ID: "mine", Thinking: "low"}, server.Fetch)
	if err != nil {
		t.Fatal(err)
	}
	request := llm.Request{System: "Be brief.", Tools: []llm.ToolDefinition{{Name: "read"}}}
	for _, text := range []string{"Hi.", "Go on."} {
		request.Messages = append(request.Messages, says(text))
		reply, err := model.Stream(t.Context(), request, llm.Listener{})
		if err != nil {
			t.Fatal(err)
		}
		request.Messages = append(request.Messages, reply)
	}
	return server.Requests()[0], server.Last()
}

func edited(request llmtest.Request, old, replacement string) llmtest.Request {
	request.URL = strings.Replace(request.URL, old, replacement, 1)
	request.Body = []byte(strings.Replace(string(request.Body), old, replacement, 1))
	return request
}

func TestASignatureHoldsOnlyWhereItWasMade(t *testing.T) {
	for _, c := range []struct{ api, old, new, refusal string }{
		{llmtest.Anthropic, "Go on.", "Stop.", ""},
		{llmtest.Anthropic, `,"cache_control":{"type":"ephemeral"}}`, "}", ""},
		{llmtest.Anthropic, "Be brief.", "Be kind.", "Invalid `signature`"},
		{llmtest.Anthropic, `"read"`, `"write"`, "Invalid `signature`"},
		{llmtest.Anthropic, "Hi.", "Hello.", "Invalid `signature`"},
		{llmtest.Anthropic, "Hmm.", "Aha.", "Invalid `signature`"},
		{llmtest.Anthropic, "mine", "other", "Invalid `signature`"},
		{llmtest.Responses, "Hi.", "Hello.", ""},
		{llmtest.Responses, "mine", "other", "could not be verified"},
		{llmtest.Gemini, "Hi.", "Hello.", ""},
		{llmtest.Gemini, "mine", "other", "Corrupted thought signature"},
	} {
		_, request := replayed(t, c.api)
		server := llmtest.NewServer(t)
		server.Reply(llmtest.Reply{Text: "Fine."})
		response, _ := server.Fetch(t.Context(), edited(request, c.old, c.new).Request)
		body, _ := io.ReadAll(response.Body)
		if (response.Status == 200) != (c.refusal == "") || !strings.Contains(string(body), c.refusal) || !strings.Contains(server.Last().Refused, c.refusal) {
			t.Errorf("%v: got %d %s", c, response.Status, body)
		}
	}
}

func TestExtendsNoticesAnyChange(t *testing.T) {
	for _, api := range llmtest.APIs() {
		first, second := replayed(t, api)
		for old, words := range map[string]string{"Be brief.": "system prompt", `"read"`: "tools", "Hi.": "message 0"} {
			if err := edited(second, old, old[:2]+old[3:]).Extends(first); err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%s, %s: got %v", api, words, err)
			}
		}
		if first.Extends(second) == nil {
			t.Errorf("%s: a shorter history passes", api)
		}
	}
}

func TestABadOrUnexpectedRequestFailsTheTest(t *testing.T) {
	request, _ := replayed(t, llmtest.Anthropic)
	bare, get := request.Request, request.Request
	bare.Header, get.Method = map[string]string{"content-type": "application/json"}, "GET"
	for words, sent := range map[string]fetch.Request{
		"has no reply":           request.Request,
		"anthropic-version":      bare,
		"want a POST":            get,
		"max_tokens is required": edited(request, `"max_tokens"`, `"limit"`).Request,
		"not asked for a stream": edited(request, `"stream":true`, `"stream":false`).Request,
		"beta header":            edited(request, `"thinking":{`, `"thinking":{"block_binding":{"prefix_mismatch_behavior":"drop_block"},`).Request,
	} {
		var heard complaints
		response, _ := llmtest.NewServer(&heard).Fetch(t.Context(), sent)
		if response.Status != 400 || len(heard) != 1 || !strings.Contains(heard[0], words) {
			t.Errorf("want %q, got %d and %q", words, response.Status, heard)
		}
	}
}
