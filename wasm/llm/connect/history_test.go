package connect_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"tabkeel/wasm/llm"
)

func anyMessage(t *rapid.T) llm.Message {
	id := rapid.SampledFrom([]string{"", "a", "b"})
	words := text(rapid.SampledFrom([]string{"", " ", `"ż"`}).Draw(t, "text"))
	switch rapid.IntRange(0, 2).Draw(t, "role") {
	case 0:
		return user(words)
	case 1:
		return result(id.Draw(t, "answered"), words)
	}
	reply := assistant(rapid.SampledFrom([]string{chat, claude}).Draw(t, "from"), words)
	reply.Stop = rapid.SampledFrom([]llm.Stop{llm.StopEnd, llm.StopTools, llm.StopAborted, llm.StopError}).Draw(t, "stop")
	for range rapid.IntRange(0, 3).Draw(t, "calls") {
		reply.Content = append(reply.Content, call(id.Draw(t, "id"), rapid.SampledFrom([]string{"", `{"p":1}`, `{"p`, "[]"}).Draw(t, "arguments")))
	}
	return reply
}

// checkRequest applies the vendors' rules for either protocol.
func checkRequest(t *rapid.T, body string) {
	if !gjson.Valid(body) {
		t.Fatalf("not JSON: %s", body)
	}
	var waiting, seen []string
	called := func(id string, arguments gjson.Result) {
		if id == "" || slices.Contains(seen, id) || !arguments.IsObject() || !gjson.Valid(arguments.Raw) {
			t.Fatalf("bad call %q in %s", id, body)
		}
		waiting, seen = append(waiting, id), append(seen, id)
	}
	answered := func(id string) {
		if len(waiting) == 0 || waiting[0] != id {
			t.Fatalf("stray result %q in %s", id, body)
		}
		waiting = waiting[1:]
	}
	previous := ""
	for _, message := range gjson.Get(body, "messages").Array() {
		role := message.Get("role").Str
		if role == "user" && previous == "user" || role == "assistant" && len(waiting) > 0 {
			t.Fatalf("misplaced %s in %s", role, body)
		}
		if previous = role; role == "tool" {
			answered(message.Get("tool_call_id").Str)
		}
		for _, c := range message.Get("tool_calls").Array() {
			called(c.Get("id").Str, gjson.Parse(c.Get("function.arguments").Str))
		}
		for _, block := range message.Get("content").Array() {
			switch block.Get("type").Str {
			case "tool_use":
				called(block.Get("id").Str, block.Get("input"))
			case "tool_result":
				answered(block.Get("tool_use_id").Str)
			default:
				if strings.TrimSpace(block.Str+block.Get("text").Str) == "" || role == "user" && len(waiting) > 0 {
					t.Fatalf("blank or misplaced text in %s", body)
				}
			}
		}
	}
	if len(waiting) > 0 {
		t.Fatalf("unanswered %q in %s", waiting, body)
	}
}

func TestAnyHistoryGivesAValidRequestThatExtendsTheLast(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		api := rapid.SampledFrom([]string{chat, claude}).Draw(rt, "api")
		s := open(settings(api), ok(api))
		history := append([]llm.Message{user(text("hi"))}, rapid.SliceOfN(rapid.Custom(anyMessage), 1, 20).Draw(rt, "history")...)
		before := ""
		for i := range history {
			history[i].ID = strconv.Itoa(i)
			_, _ = s.send(t.Context(), history[:i+1]...)
			checkRequest(rt, s.lastBody())
			if !strings.HasPrefix(s.lastBody(), before) {
				rt.Fatalf("%s\ndoes not extend\n%s", s.lastBody(), before)
			}
			// The loop asks for a reply only once the results are in.
			rest := history[i+1:]
			if next := slices.IndexFunc(rest, func(m llm.Message) bool { return m.Role != llm.User }); next < 0 || rest[next].Role == llm.Assistant {
				before = strings.TrimRight(s.lastBody(), `"]}`)
			}
		}
		fresh := open(settings(api), ok(api))
		if _, _ = fresh.send(t.Context(), history...); fresh.lastBody() != s.lastBody() {
			rt.Fatalf("the cache changed the request to %s", s.lastBody())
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
