// Package streamtest plays recorded streams to a protocol, for its tests.
package streamtest

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"pgregory.net/rapid"

	"tabkeel/wasm/fetch"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/connect"
	"tabkeel/wasm/llm/llmtest"
)

// Outcome is all that a caller and a server can see of one Stream call.
type Outcome struct {
	Message  llm.Message
	Deltas   []llm.Delta
	Retries  int
	Kind     llm.Kind
	Said     string
	Requests []fetch.Request
}

// Events frames each JSON text as an event.
func Events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// Play answers each request with the next stream, and then repeats the last. An
// invalid request fails the test.
func Play(t *testing.T, config llm.Config, request llm.Request, streams ...string) Outcome {
	t.Helper()
	seen := play(t, config, request, replay(streams...))
	for i, sent := range seen.Requests {
		target := llmtest.TargetOf(sent.URL)
		target.Resumes = i > 0
		if err := target.Validate(sent.Body); err != nil {
			t.Errorf("%v in %s", err, sent.Body)
		}
	}
	return seen
}

func replay(streams ...string) func(n int) io.Reader {
	return func(n int) io.Reader { return strings.NewReader(streams[min(n, len(streams)-1)]) }
}

func play(t *testing.T, config llm.Config, request llm.Request, body func(n int) io.Reader) (seen Outcome) {
	t.Helper()
	if len(request.Messages) == 0 {
		request = Loop(nil)
	}
	config.BaseURL = "http://localhost:1/v1"
	model, err := connect.New(config, func(_ context.Context, sent fetch.Request) (*fetch.Response, error) {
		seen.Requests = append(seen.Requests, sent)
		return &fetch.Response{Status: 200, Header: map[string]string{"content-type": "text/event-stream"}, Body: io.NopCloser(body(len(seen.Requests) - 1))}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		seen.Message, err = model.Stream(t.Context(), request, llm.Listener{
			Delta: func(delta llm.Delta) { seen.Deltas = append(seen.Deltas, delta) },
			Retry: func(llm.Retry) { seen.Retries, seen.Deltas = seen.Retries+1, nil },
		})
	})
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		seen.Kind, seen.Said = failure.Kind, failure.Message
	} else if err != nil {
		t.Fatalf("an error without a kind: %v", err)
	}
	return seen
}

// AnySplitting checks that neither the ends of reads nor the kind of line end
// changes what comes of a stream.
func AnySplitting(t *testing.T, config llm.Config, stream string) {
	t.Helper()
	want := Play(t, config, llm.Request{}, stream)
	if len(want.Deltas) == 0 {
		t.Fatalf("the stream gives no events: %+v", want)
	}
	rapid.Check(t, func(r *rapid.T) {
		text := strings.ReplaceAll(stream, "\n", rapid.SampledFrom([]string{"\n", "\r", "\r\n"}).Draw(r, "line end"))
		sizes := rapid.SliceOfN(rapid.IntRange(1, 80), 1, 20).Draw(r, "sizes")
		got := play(t, config, llm.Request{}, func(int) io.Reader {
			var reads []io.Reader
			for rest := text; rest != ""; {
				n := min(len(rest), sizes[len(reads)%len(sizes)])
				reads, rest = append(reads, strings.NewReader(rest[:n])), rest[n:]
			}
			return io.MultiReader(reads...)
		})
		if !reflect.DeepEqual(got, want) {
			r.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

// Fuzz checks that any bytes end in a reply or a named error, the same at one
// byte a read, and that the reply can be sent back.
func Fuzz(f *testing.F, config llm.Config, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		// Not validated: nonsense from the server, such as a signature, rightly goes back to it.
		whole := play(t, config, llm.Request{}, replay(stream))
		split := play(t, config, llm.Request{}, func(int) io.Reader { return iotest.OneByteReader(strings.NewReader(stream)) })
		if !reflect.DeepEqual(whole, split) {
			t.Fatalf("whole %+v\nsplit %+v", whole, split)
		}
		reply := whole.Message
		if reply.Stop == "" || (reply.Stop == llm.StopError) != (whole.Kind != "") {
			t.Fatalf("the stop %q came with the error %q", reply.Stop, whole.Kind)
		}
		for _, delta := range whole.Deltas {
			if reply.Content[delta.Index].Type != delta.Type {
				t.Fatalf("%+v is not for a block of %+v", delta, reply)
			}
		}
		if next := play(t, config, llm.Request{Messages: []llm.Message{reply}}, replay(seeds[0])); next.Kind != "" {
			t.Fatalf("%+v cannot be sent back: %s", reply, next.Said)
		}
	})
}

// Loop is a request in which each call of the replies has its result.
func Loop(result []llm.Block, replies ...llm.Message) llm.Request {
	request := llm.Request{System: "sys", CacheKey: "c1", Tools: []llm.ToolDefinition{{Name: "read"}}}
	request.Messages = []llm.Message{{Role: llm.User, Content: []llm.Block{{Type: llm.Text, Text: "hi"}}}}
	for _, reply := range replies {
		request.Messages = append(request.Messages, reply)
		for _, call := range reply.Calls() {
			request.Messages = append(request.Messages, llm.Message{Role: llm.Tool, CallID: call.ID, Content: result})
		}
	}
	return request
}

// Unsigned is a reply as a compaction leaves it.
func Unsigned(reply llm.Message) llm.Message {
	blocks := reply.Content
	reply.Content = nil
	for _, block := range blocks {
		if block.Signature = ""; block.Type != llm.Thinking {
			reply.Content = append(reply.Content, block)
		}
	}
	return reply
}
