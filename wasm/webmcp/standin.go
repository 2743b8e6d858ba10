//go:build js && wasm

package webmcp

import (
	"context"
	"syscall/js"

	"tabkeel/wasm/browser"
)

// StandIn calls the object of web/page/webmcp/standin.ts, or in a Worker its twin.
func StandIn(object js.Value) ModelContext {
	return func(ctx context.Context, method, request string) (string, error) {
		abort := js.Global().Get("AbortController").New()
		answer, err := browser.Await(ctx, object.Call(method, request, abort.Get("signal")))
		if err != nil {
			abort.Call("abort")
			return "", err
		}
		return answer.String(), nil
	}
}
