package connect_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"tabkeel/wasm/fetch"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/connect"
	"tabkeel/wasm/llm/llmtest"
)

const (
	chat   = "openai-chat"
	claude = "anthropic"
	secret = "sk-secret-0123456789"
)

// answer scripts one response. Without a status it is a stream.
type answer struct {
	status int
	header map[string]string
	body   string
	// rest follows the body.
	rest func(ctx context.Context) io.Reader
	err  error
}

// session is a model and its fake server, which repeats its last answer and
// panics at a request that breaks the protocol's rules.
type session struct {
	llm.Model
	requests []fetch.Request
	deltas   []llm.Delta
	retries  []llm.Retry
}

func settings(api string) llm.Config {
	return llm.Config{API: api, BaseURL: "http://localhost:1/v1", ID: "m", APIKey: key(secret)}
}

func key(value string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return value, nil }
}

func open(config llm.Config, answers ...answer) *session {
	s := &session{}
	model, err := connect.New(config, func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
		if len(request.Body) > 0 {
			target := llmtest.TargetOf(request.URL)
			target.Provider = config.Provider
			if err := target.Validate(request.Body); err != nil {
				panic(fmt.Sprintf("invalid request to %s:\n%v\n%s", request.URL, err, request.Body))
			}
		}
		a := answers[min(len(s.requests), len(answers)-1)]
		s.requests = append(s.requests, request)
		if a.err != nil {
			return nil, a.err
		}
		if a.status == 0 {
			a.status, a.header = 200, map[string]string{"content-type": "text/event-stream"}
		}
		var body io.Reader = strings.NewReader(a.body)
		if a.rest != nil {
			body = io.MultiReader(body, a.rest(ctx))
		}
		return &fetch.Response{Status: a.status, Header: a.header, Body: io.NopCloser(body)}, nil
	})
	if err != nil {
		panic(err)
	}
	s.Model = model
	return s
}

func (s *session) send(ctx context.Context, messages ...llm.Message) (llm.Message, error) {
	if len(messages) == 0 {
		messages = []llm.Message{user(text("hi"))}
	}
	request := llm.Request{System: "sys", Tools: []llm.ToolDefinition{{Name: "read", Description: "d"}}, Messages: messages}
	return s.Stream(ctx, request, llm.Listener{
		Delta: func(d llm.Delta) { s.deltas = append(s.deltas, d) },
		Retry: func(r llm.Retry) { s.retries = append(s.retries, r) },
	})
}

func (s *session) lastBody() string { return string(s.requests[len(s.requests)-1].Body) }

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

func silence(ctx context.Context) io.Reader {
	return readFunc(func([]byte) (int, error) {
		<-ctx.Done()
		return 0, ctx.Err()
	})
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }
func delta(d string) string        { return `{"choices":[{"delta":` + d + `}]}` }
func calls(list string) string     { return delta(`{"tool_calls":[` + list + `]}`) }
func finish(reason string) string  { return `{"choices":[{"finish_reason":"` + reason + `"}]}` }
func stop(reason string) string {
	return `{"type":"message_delta","delta":{"stop_reason":"` + reason + `"}}`
}

func ok(api string) answer {
	switch api {
	case claude:
		return answer{body: events(stop("end_turn"))}
	case llmtest.Responses:
		return answer{body: events(`{"type":"response.completed","response":{"status":"completed"}}`)}
	case llmtest.Gemini:
		return answer{body: events(`{"candidates":[{"finishReason":"STOP"}]}`)}
	}
	return answer{body: events(delta(`{"content":"ok"}`), finish("stop"), "[DONE]")}
}

func text(s string) llm.Block { return llm.Block{Type: llm.Text, Text: s} }
func call(id, arguments string) llm.Block {
	return llm.Block{Type: llm.ToolCall, ID: id, Name: "read", Arguments: arguments}
}
func user(blocks ...llm.Block) llm.Message { return llm.Message{Role: llm.User, Content: blocks} }
func assistant(api string, blocks ...llm.Block) llm.Message {
	return llm.Message{Role: llm.Assistant, API: api, Model: "m", Content: blocks}
}

func result(id string, blocks ...llm.Block) llm.Message {
	return llm.Message{Role: llm.Tool, CallID: id, Content: blocks}
}

func wantError(t *testing.T, err error, kind llm.Kind, words string) {
	t.Helper()
	var failure *llm.Error
	if !errors.As(err, &failure) {
		t.Fatalf("got %v, want %s", err, kind)
	}
	said := failure.Message + " " + failure.Hint
	if failure.Kind != kind || failure.Hint == "" || !strings.Contains(said, words) || strings.Contains(said, secret[:9]) {
		t.Errorf("got %+v, want %s with %q and no key", *failure, kind, words)
	}
}
