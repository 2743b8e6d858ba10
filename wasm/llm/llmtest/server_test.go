package llmtest_test

import (
	"strings"
	"testing"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/connect"
	"tabkeel/wasm/llm/llmtest"
)

func says(text string) llm.Message {
	return llm.Message{Role: llm.User, Content: []llm.Block{{Type: llm.Text, Text: text}}}
}

func TestAReplyArrivesAndIsTakenBack(t *testing.T) {
	for _, api := range []string{llmtest.Chat, llmtest.Anthropic} {
		t.Run(api, func(t *testing.T) {
			server := llmtest.NewServer(t)
			usage := llm.Usage{Input: 100, Output: 7, CacheRead: 60}
			server.Reply(llmtest.Reply{Thinking: "Hmm.", Text: "Żółw.", Calls: []llmtest.Call{{Name: "a", Arguments: `{"n":1}`}, {Name: "a"}}, Usage: &usage})
			server.Decide(func(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: r.API, Truncated: true} })
			model, err := connect.New(llm.Config{API: api, BaseURL: "http://localhost:1/v1", ID: "m"}, server.Fetch)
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
