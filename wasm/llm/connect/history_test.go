package connect_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/llmtest"
	"tabkeel/wasm/llm/transcript"
)

func anyMessage(t *rapid.T) llm.Message {
	id := rapid.SampledFrom([]string{"", "a", "b"})
	words := text(rapid.SampledFrom([]string{"", " ", `"ż"`}).Draw(t, "text"))
	content := []llm.Block{words}
	if kind := rapid.SampledFrom([]string{"", "", "png", "gif", "svg+xml"}).Draw(t, "image"); kind != "" {
		content = append(content, llm.Block{Type: llm.Image, MimeType: "image/" + kind, Data: "AA=="})
	}
	switch rapid.IntRange(0, 2).Draw(t, "role") {
	case 0:
		return user(content...)
	case 1:
		return result(id.Draw(t, "answered"), content...)
	}
	reply := assistant(rapid.SampledFrom(llmtest.APIs()).Draw(t, "from"), words)
	reply.Stop = rapid.SampledFrom([]llm.Stop{llm.StopEnd, llm.StopTools, llm.StopAborted, llm.StopError}).Draw(t, "stop")
	for range rapid.IntRange(0, 3).Draw(t, "calls") {
		reply.Content = append(reply.Content, call(id.Draw(t, "id"), rapid.SampledFrom([]string{"", `{"p":1}`, `{"p`, "[]"}).Draw(t, "arguments")))
	}
	if at := rapid.IntRange(-1, len(reply.Content)).Draw(t, "thinking at"); at >= 0 {
		signature := rapid.SampledFrom([]string{"", "c2ln"}).Draw(t, "signature")
		reply.Content = slices.Insert(reply.Content, at, llm.Block{Type: llm.Thinking, Text: "hm", Signature: signature})
	}
	return reply
}

func TestAnyHistoryGivesAValidRequestThatExtendsTheLast(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		api := rapid.SampledFrom(llmtest.APIs()).Draw(rt, "api")
		s := open(settings(api), ok(api))
		history := append([]llm.Message{user(text("hi"))}, rapid.SliceOfN(rapid.Custom(anyMessage), 1, 20).Draw(rt, "history")...)
		history = append(history, user(text("bye")))
		turns := func(count int) []transcript.Turn {
			h := transcript.History{API: api, Model: "m", EncodeTurn: func(transcript.Turn) ([]byte, error) { return nil, nil }}
			turns, _, _ := h.Encode(history[:count])
			return turns
		}
		var answered *llmtest.Request
		for i := range history {
			history[i].ID = strconv.Itoa(i)
			now := turns(i + 1)
			if now[len(now)-1].Role == llm.Assistant {
				continue // the loop never asks a model to follow its own reply
			}
			if _, err := s.send(t.Context(), history[:i+1]...); err != nil {
				rt.Fatal(err)
			}
			sent := llmtest.Request{Request: s.requests[len(s.requests)-1], Target: llmtest.Target{API: api}}
			if answered != nil {
				if err := sent.Extends(*answered); err != nil {
					rt.Fatal(err)
				}
			}
			// The user's turn may grow until a reply follows it.
			if len(turns(min(i+2, len(history)))) > len(now) {
				answered = &sent
			}
		}
		fresh := open(settings(api), ok(api))
		if _, _ = fresh.send(t.Context(), history...); fresh.lastBody() != s.lastBody() {
			rt.Fatalf("the cache changed the request to %s", s.lastBody())
		}
	})
}

func TestARequestOwesNothingToThoseBeforeIt(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		api := rapid.SampledFrom(llmtest.APIs()).Draw(rt, "api")
		s := open(settings(api), ok(api))
		request := llm.Request{Messages: []llm.Message{user(text("hi"))}}
		for range 6 {
			switch word := rapid.SampledFrom([]string{"a", "b"}).Draw(rt, "word"); rapid.IntRange(0, 5).Draw(rt, "change") {
			case 0:
				request.System = word
			case 1:
				request.CacheKey = word
			case 2:
				request.Tools = []llm.ToolDefinition{{Name: "read", Description: word}}
			case 3:
				request.Tools = []llm.ToolDefinition{{Name: "read", InputSchema: []byte(`{"type":"object","properties":{"` + word + `":{"type":"string"}}}`)}}
			case 4: // A new summary has the id of the old one.
				request.Messages = append([]llm.Message{user(text(word))}, request.Messages[1:]...)
			case 5:
				request.Messages = append(request.Messages, anyMessage(rt), user(text(word)))
			}
			fresh := open(settings(api), ok(api))
			_, _ = fresh.Stream(t.Context(), request, llm.Listener{})
			if _, _ = s.Stream(t.Context(), request, llm.Listener{}); s.lastBody() != fresh.lastBody() {
				rt.Fatalf("sent %s, want %s", s.lastBody(), fresh.lastBody())
			}
		}
	})
}

func TestAnotherModelsReplyLosesItsSignaturesAndIDs(t *testing.T) {
	s := open(settings(claude), ok(claude))
	foreign := assistant(chat, llm.Block{Type: llm.Thinking, Text: "hm", Signature: "x"}, llm.Block{Type: llm.ToolCall, ID: "functions.read:0", Name: "a.b"})
	_, _ = s.send(t.Context(), user(text("hi")), foreign)
	sent, answer := gjson.Get(s.lastBody(), "messages.1.content.0"), gjson.Get(s.lastBody(), "messages.2.content.0")
	if len(sent.Get("id").Str) != 9 || sent.Get("name").Str != "a_b" || !answer.Get("is_error").Bool() || !strings.Contains(answer.Raw, "interrupted") {
		t.Errorf("sent %s", s.lastBody())
	}
}

func TestRefusedSignaturesAreLeftOutFromThenOn(t *testing.T) {
	refusal := answer{status: 400, body: `{"error":{"message":"messages.1.content.0: Invalid signature in thinking block"}}`}
	s := open(settings(claude), refusal, ok(claude))
	history := []llm.Message{user(text("hi")), assistant(claude, llm.Block{Type: llm.Thinking, Signature: "sig"}, text("a")), user(text("on"))}
	for range 2 {
		if _, err := s.send(t.Context(), history...); err != nil || strings.Contains(s.lastBody(), "thinking") {
			t.Fatalf("got %v after %s", err, s.lastBody())
		}
	}
	if len(s.requests) != 3 || !strings.Contains(string(s.requests[0].Body), `"thinking":"","signature":"sig"`) {
		t.Errorf("%d requests, the first %s", len(s.requests), s.requests[0].Body)
	}
}
