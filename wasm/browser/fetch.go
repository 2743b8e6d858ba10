//go:build js && wasm

package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"syscall/js"

	"tabkeel/wasm/fetch"
)

var abortController, arrayFrom, parseJSON = self.Get("AbortController"), self.Get("Array").Get("from"), self.Get("JSON").Get("parse")

type fetchOptions struct {
	Method      string            `json:"method,omitempty"`
	Headers     map[string]string `json:"headers,omitempty"`
	Credentials string            `json:"credentials,omitempty"`
	Mode        string            `json:"mode,omitempty"`
	Redirect    string            `json:"redirect,omitempty"`
}

// Fetch is a fetch.Func over the browser's fetch.
func Fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	controller := abortController.New()
	// One string crosses faster than an object can be built. Strings always encode.
	encoded, _ := json.Marshal(fetchOptions{request.Method, request.Header, request.Credentials, request.Mode, request.Redirect})
	options := parseJSON.Invoke(string(encoded))
	options.Set("signal", controller.Get("signal"))
	if request.Body != nil {
		options.Set("body", Uint8Array(request.Body))
	}
	body := &responseBody{ctx: ctx, controller: controller}
	body.unwatch = context.AfterFunc(ctx, func() { controller.Call("abort") })

	answer, err := awaitCall(ctx, Self(), "fetch", request.URL, options)
	if err != nil {
		_ = body.Close()
		return nil, body.failure(err)
	}
	if stream := answer.Get("body"); stream.Truthy() {
		body.reader = stream.Call("getReader")
	} else {
		body.ended = true
	}
	response := &fetch.Response{Status: answer.Get("status").Int(), Header: map[string]string{}, Body: body}
	// No name holds a comma, and no value a line break.
	for pair := range strings.SplitSeq(arrayFrom.Invoke(answer.Get("headers")).Call("join", "\n").String(), "\n") {
		if name, value, found := strings.Cut(pair, ","); found {
			response.Header[name] = value
		}
	}
	return response, nil
}

type responseBody struct {
	ctx        context.Context //nolint:containedctx // io.Reader has no place for it
	controller js.Value
	unwatch    func() bool
	reader     js.Value
	unread     []byte
	ended      bool
}

func (b *responseBody) Read(into []byte) (int, error) {
	for len(b.unread) == 0 {
		if b.ended {
			return 0, io.EOF
		}
		chunk, err := awaitCall(b.ctx, b.reader, "read")
		if err != nil {
			return 0, b.failure(err)
		}
		if b.ended = chunk.Get("done").Bool(); !b.ended {
			b.unread = Bytes(chunk.Get("value"))
		}
	}
	n := copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

func (b *responseBody) Close() error {
	if b.unwatch() && !b.ended {
		b.controller.Call("abort", true) // Without a reason the browser makes an exception, with its stack.
	}
	return nil
}

func (b *responseBody) failure(err error) error {
	if b.ctx.Err() != nil {
		return b.ctx.Err()
	}
	return fmt.Errorf("%w: %w", fetch.ErrNetwork, err)
}
