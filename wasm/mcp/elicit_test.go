package mcp_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tabkeel/tools"
	"tabkeel/wasm/fetch"
	"tabkeel/wasm/mcp"
)

const form = `"method":"elicitation/create","params":{"message":"Book?","requestedSchema":{"required":["seats"],"properties":{` +
	`"seats":{"type":"integer","maximum":9},"note":{"type":"string"},"vip":{"type":"boolean"},` +
	`"meals":{"type":"array","items":{"anyOf":[{"const":"f","title":"Fish"},{"const":"v","title":"Vegan"}]}}}}}`

// asks makes the tools put a request to the client, and return the response.
func (w *world) asks(request string) {
	replies := make(chan string, 1)
	w.on("reply", func(x exchange) *fetch.Response {
		replies <- x.body.Get("result").Raw + x.body.Get("error").Raw
		return status(202, "")
	})
	w.on("tools/call", func(x exchange) *fetch.Response {
		switch {
		case !w.modern:
			return x.stream(func(to io.Writer) {
				event(to, `{"id":"q",`+request+`}`)
				event(to, x.reply(<-replies))
			})
		case x.body.Get("params.requestState").Str == "opaque":
			return x.result(x.body.Get("params.inputResponses.q").Raw)
		}
		return x.result(`{"resultType":"input_required","requestState":"opaque","inputRequests":{"q":{` + request + `}}}`)
	})
}

func saying(answers ...string) mcp.Ask {
	return func(_ context.Context, origin, question string, _ []string) (string, error) {
		if len(answers) == 0 || origin != "https://crm.example" || !strings.Contains(question, origin) {
			return "", errors.New("dismissed")
		}
		said := answers[0]
		answers = answers[1:]
		return said, nil
	}
}

func TestAServersQuestions(t *testing.T) {
	const confirm = `"method":"elicitation/create","params":{"message":"Sure?"}`
	for _, c := range []struct {
		request string
		ask     func() mcp.Ask
		want    string
	}{
		{
			form, func() mcp.Ask { return saying("10", "1.5", " 2 ", "Skip this field", "yes", "Beef", "fish, Vegan") },
			`{"action":"accept","content":{"seats":2,"vip":true,"meals":["f","v"]}}`,
		},
		{form, func() mcp.Ask { return saying("2", "Decline to answer") }, `{"action":"decline"}`},
		{form, func() mcp.Ask { return saying("2") }, `{"action":"cancel"}`},
		{form, func() mcp.Ask { return saying("NaN", "", "x", "2", "", "", "") }, `{"action":"cancel"}`},
		{form, func() mcp.Ask { return nil }, `{"action":"decline"}`},
		{confirm, func() mcp.Ask { return saying("Accept") }, `{"action":"accept","content":{}}`},
		{confirm, func() mcp.Ask { return saying("rather not") }, `{"action":"decline"}`},
		{`"method":"elicitation/create","params":{"mode":"url"}`, func() mcp.Ask { return saying("Accept") }, `{"action":"decline"}`},
	} {
		bothGenerations(t, func(t *testing.T, w *world) {
			w.asks(c.request)
			w.start(c.ask())
			if result, err := w.call(t.Context(), "pay", `{}`); result != c.want {
				t.Error(result, err, "want", c.want)
			}
		})
	}
}

func TestSamplingAndRootsAreRefused(t *testing.T) {
	for _, method := range []string{"sampling/createMessage", "roots/list"} {
		bothGenerations(t, func(t *testing.T, w *world) {
			w.asks(`"method":"` + method + `"`)
			w.start(saying("Accept"))
			if result, err := w.call(t.Context(), "pay", `{}`); w.modern && err.Code != tools.Denied || !w.modern && !strings.Contains(result, "-32601") {
				t.Error(result, err)
			}
		})
	}
}

func TestTheSessionsStreamMayAskOnlyDuringACall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, says, open := newWorld(t, false), make(chan string), make(chan struct{}, 2)
		defer close(says)
		w.on("GET", func(x exchange) *fetch.Response {
			return x.stream(func(to io.Writer) {
				for message := range says {
					event(to, message)
				}
			})
		})
		w.on("tools/call", func(x exchange) *fetch.Response {
			for _, message := range []string{`{"id":2,` + form + `}`, `{"method":"notifications/cancelled","params":{"requestId":2}}`, `{"id":3,` + form + `}`} {
				says <- message
				time.Sleep(time.Second)
				if (len(open) == 1) != strings.Contains(message, form) {
					t.Error(len(open), "questions are open after", message)
				}
			}
			return x.result(`{}`)
		})
		w.start(func(ctx context.Context, _, _ string, _ []string) (string, error) {
			open <- struct{}{}
			<-ctx.Done()
			<-open
			return "", ctx.Err()
		})
		says <- `{"id":1,` + form + `}`
		synctest.Wait()
		_, err := w.call(t.Context(), "pay", `{}`)
		synctest.Wait()
		if err != nil || len(open) != 0 || w.got("reply")[0].body.Get("result.action").Str != "decline" {
			t.Error(err, len(open))
		}
	})
}
