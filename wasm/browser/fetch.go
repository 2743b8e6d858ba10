//go:build js && wasm

package browser

import (
	"context"
	"fmt"
	"io"
	"syscall/js"

	"tabkeel/wasm/fetch"
)

// Fetch is a fetch.Func over the browser's fetch.
func Fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	controller := Self().Get("AbortController").New()
	headers := make([]any, 0, len(request.Header))
	for name, value := range request.Header {
		headers = append(headers, []any{name, value})
	}
	options := map[string]any{"headers": headers, "signal": controller.Get("signal")}
	for name, value := range map[string]string{
		"method": request.Method, "credentials": request.Credentials, "mode": request.Mode, "redirect": request.Redirect,
	} {
		if value != "" {
			options[name] = value
		}
	}
	if request.Body != nil {
		options["body"] = Uint8Array(request.Body)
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
	pairs := Self().Get("Array").Call("from", answer.Get("headers"))
	for i := range pairs.Length() {
		response.Header[pairs.Index(i).Index(0).String()] = pairs.Index(i).Index(1).String()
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
		b.controller.Call("abort")
	}
	return nil
}

func (b *responseBody) failure(err error) error {
	if b.ctx.Err() != nil {
		return b.ctx.Err()
	}
	return fmt.Errorf("%w: %w", fetch.ErrNetwork, err)
}
