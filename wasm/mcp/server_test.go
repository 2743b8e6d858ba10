package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/wasm/fetch"
	"tabkeel/wasm/mcp"
)

const token = "sk-very/secret-123"

// exchange is one request as the server sees it. Its name is the JSON-RPC
// method, "reply" for a response, or else the HTTP method.
type exchange struct {
	fetch.Request
	name string
	body gjson.Result
	ctx  context.Context //nolint:containedctx // it is the request's own
}

type handler func(x exchange) *fetch.Response

// world is a scripted server, the client's source, and the user.
type world struct {
	t      *testing.T
	modern bool
	stop   context.CancelFunc

	mu       sync.Mutex
	handlers map[string]handler
	seen     []exchange
	sessions int
	offers   []outside.Offer
	problem  string
	updates  []string
}

func newWorld(t *testing.T, modern bool) *world {
	t.Helper()
	return &world{t: t, modern: modern, handlers: map[string]handler{}}
}

func bothGenerations(t *testing.T, test func(t *testing.T, w *world)) {
	t.Helper()
	for name, modern := range map[string]bool{"2026": true, "2025": false} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, newWorld(t, modern)) }) })
	}
}

func (w *world) start(ask mcp.Ask) {
	client, err := mcp.New(mcp.Server{Name: "crm", URL: "https://crm.example/mcp", Headers: map[string]string{"Authorization": "Bearer " + token}}, w.fetch, ask)
	if err != nil {
		w.t.Fatal(err)
	}
	ctx, stop := context.WithCancel(w.t.Context())
	w.stop = stop
	go client.Run(ctx, w)
	synctest.Wait()
}

// on scripts a request by its name, or all of them by "*". A nil response is a network failure.
func (w *world) on(name string, h handler) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.handlers[name] = h
}

func (w *world) fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	x := exchange{request, request.Method, gjson.ParseBytes(request.Body), ctx}
	if request.Body != nil {
		if !json.Valid(request.Body) {
			w.t.Errorf("not JSON: %s", request.Body)
		}
		if x.name = x.body.Get("method").Str; x.name == "" {
			x.name = "reply"
		}
	}
	w.mu.Lock()
	w.seen = append(w.seen, x)
	h := w.usual
	for _, name := range []string{x.name, "*"} {
		if w.handlers[name] != nil {
			h = w.handlers[name]
		}
	}
	w.mu.Unlock()
	if response := h(x); response != nil {
		return response, nil
	}
	return nil, fetch.ErrNetwork
}

func (w *world) usual(x exchange) *fetch.Response {
	const capabilities = `"capabilities":{"tools":{"listChanged":true}}`
	switch x.name {
	case "server/discover":
		if !w.modern {
			return status(400, `{"error":{"code":-32000,"message":"No valid session ID"}}`)
		}
		return x.result(`{"supportedVersions":["2026-07-28"],` + capabilities + `}`)
	case "initialize":
		response := x.result(`{"protocolVersion":"2025-06-18",` + capabilities + `}`)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.sessions++
		response.Header["mcp-session-id"] = fmt.Sprint("s", w.sessions)
		return response
	case "tools/list":
		return x.result(`{"tools":[{"name":"find","annotations":{"readOnlyHint":true}},{"name":"pay"}]}`)
	case "tools/call":
		return x.result(`{"content":[]}`)
	case "GET", "subscriptions/listen":
		return x.stream(func(io.Writer) { <-x.ctx.Done() })
	}
	return status(202, "")
}

func status(code int, body string) *fetch.Response {
	return &fetch.Response{Status: code, Header: map[string]string{}, Body: io.NopCloser(strings.NewReader(body))}
}

func (x exchange) reply(result string) string {
	return `{"jsonrpc":"2.0","id":` + x.body.Get("id").Raw + `,"result":` + result + `}`
}

func (x exchange) result(result string) *fetch.Response { return status(200, x.reply(result)) }

func (x exchange) stream(write func(io.Writer)) *fetch.Response {
	reader, writer := io.Pipe()
	context.AfterFunc(x.ctx, func() { _ = writer.CloseWithError(x.ctx.Err()) })
	go func() {
		write(writer)
		_ = writer.Close()
	}()
	return &fetch.Response{Status: 200, Header: map[string]string{"content-type": "text/event-stream"}, Body: reader}
}

func event(to io.Writer, data string) { _, _ = io.WriteString(to, "data: "+data+"\n\n") }

func (w *world) Replace(offers []outside.Offer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.offers = offers
}

func (w *world) Report(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.problem = ""; err != nil {
		w.problem = err.Error() + " " + tools.AsError(err).Hint
	}
}

// state is the tools' names, and the problem.
func (w *world) state() (names, problem string) {
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, offer := range w.offers {
		names += offer.Definition.Name + " "
	}
	return strings.TrimSpace(names), w.problem
}

func (w *world) got(name string) (found []exchange) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, x := range w.seen {
		if x.name == name {
			found = append(found, x)
		}
	}
	return found
}

func (w *world) call(ctx context.Context, name, args string) (string, *tools.Error) {
	w.mu.Lock()
	offers := w.offers
	w.mu.Unlock()
	for _, offer := range offers {
		if offer.Definition.Name == name {
			result, err := offer.Execute(ctx, &tools.Call{
				Args: json.RawMessage(args), Key: "k1", OffClock: func(wait func() error) error { return wait() },
				Progress: func(update any) { w.updates = append(w.updates, fmt.Sprintf("%s", update)) },
			})
			if err != nil {
				return "", tools.AsError(err)
			}
			return string(result), nil
		}
	}
	return "", tools.Fail(tools.NotFound, "not offered", "")
}
