package mcp_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"tabkeel/tools"
	"tabkeel/wasm/fetch"
	"tabkeel/wasm/mcp"
)

func TestListsArePagedAndFollowChanges(t *testing.T) {
	bothGenerations(t, func(t *testing.T, w *world) {
		w.on("tools/list", func(x exchange) *fetch.Response {
			return x.result(map[string]string{
				``: `{"tools":[{"name":"a"}],"nextCursor":""}`, `""`: `{"tools":[],"nextCursor":"2"}`, `"2"`: `{"tools":[{"name":"b"}],"nextCursor":null}`,
			}[x.body.Get("params.cursor").Raw])
		})
		change := make(chan struct{})
		listen := func(x exchange) *fetch.Response {
			return x.stream(func(to io.Writer) {
				<-change
				for range 100 {
					event(to, `{"method":"notifications/tools/list_changed"}`)
				}
				<-x.ctx.Done()
			})
		}
		w.on("GET", listen)
		w.on("subscriptions/listen", listen)
		w.start(nil)
		time.Sleep(time.Second)
		if names, problem := w.state(); names != "a b" || problem != "" {
			t.Fatal(names, problem)
		}
		w.on("tools/list", nil)
		before := len(w.got("tools/list"))
		close(change)
		time.Sleep(time.Second)
		if names, _ := w.state(); names != "find pay" || len(w.got("tools/list")) > before+2 {
			t.Error(names, len(w.got("tools/list"))-before)
		}
		w.stop()
		synctest.Wait()
		if ended := w.got("DELETE"); w.modern != (len(ended) == 0) || !w.modern && ended[0].Header["mcp-protocol-version"] != "2025-06-18" {
			t.Error(ended)
		}
	})
}

func TestAnEmptyCursorThatStartsOverEndsTheList(t *testing.T) {
	bothGenerations(t, func(t *testing.T, w *world) {
		w.on("tools/list", func(x exchange) *fetch.Response { return x.result(`{"tools":[{"name":"a"}],"nextCursor":""}`) })
		w.start(nil)
		if names, problem := w.state(); names != "a" || problem != "" {
			t.Error(names, problem)
		}
	})
}

func TestABadServerSaysWhyAndIsTriedAgain(t *testing.T) {
	always := func(code int, body string) handler {
		return func(exchange) *fetch.Response { return status(code, body) }
	}
	for want, script := range map[string]struct {
		name string
		handler
	}{
		"CORS":                 {"*", func(exchange) *fetch.Response { return nil }},
		"in time":              {"*", func(x exchange) *fetch.Response { <-x.ctx.Done(); return nil }},
		"valid credentials":    {"*", always(401, `{"error":"bad token `+token+`"}`)},
		"Origin":               {"*", always(403, "")},
		"ends in /mcp":         {"*", always(404, "<html>")},
		"other than MCP":       {"*", always(200, "<html>")},
		"final address":        {"*", always(0, "")},
		"Expose-Headers":       {"tools/list", always(400, `{"error":{"message":"Missing session ID"}}`)},
		"more than 32 MiB":     {"tools/list", func(exchange) *fetch.Response { return status(200, strings.Repeat("[", 33<<20)) }},
		"never ends":           {"tools/list", func(x exchange) *fetch.Response { return x.result(`{"tools":[],"nextCursor":"x"}`) }},
		`version "2024-11-05"`: {"initialize", func(x exchange) *fetch.Response { return x.result(`{"protocolVersion":"2024-11-05"}`) }},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, false)
			w.on(script.name, script.handler)
			w.start(nil)
			if want == "in time" {
				time.Sleep(time.Minute)
			}
			if names, problem := w.state(); names != "" || !strings.Contains(problem, want) || strings.Contains(problem, "secret") {
				t.Errorf("want %s: %s", want, problem)
			}
			w.on(script.name, nil)
			time.Sleep(time.Minute)
			if names, problem := w.state(); names != "find pay" || problem != "" {
				t.Error(want, names, problem)
			}
		})
	}
}

func TestAnOlderCORSListStillConnects(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, false)
		w.on("*", func(x exchange) *fetch.Response {
			if x.Header["mcp-method"] != "" {
				return nil
			}
			return w.usual(x)
		})
		w.start(nil)
		if names, problem := w.state(); names != "find pay" {
			t.Error(problem)
		}
	})
}

func TestOnlyAReadOnlyCallIsSentTwice(t *testing.T) {
	for _, failure := range []handler{
		func(exchange) *fetch.Response { return nil },
		func(exchange) *fetch.Response { return status(502, "") },
		func(x exchange) *fetch.Response { return x.stream(func(to io.Writer) { event(to, `{"id":`) }) },
	} {
		bothGenerations(t, func(t *testing.T, w *world) {
			w.on("tools/call", failure)
			w.start(nil)
			if _, err := w.call(t.Context(), "pay", `{}`); err.Retryable || !strings.Contains(err.Hint, "unknown") || len(w.got("tools/call")) != 1 {
				t.Error(err, err.Hint)
			}
			_, err := w.call(t.Context(), "find", `{}`)
			if calls := w.got("tools/call"); !err.Retryable || len(calls) != 3 || calls[1].body.Get("id").Raw == calls[2].body.Get("id").Raw {
				t.Error(err, len(calls))
			}
		})
	}
}

func TestAnExpiredSessionIsRenewed(t *testing.T) {
	for code, body := range map[int]string{404: "", 400: `{"error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, false)
			w.start(nil)
			w.on("*", func(x exchange) *fetch.Response {
				if x.Header["mcp-session-id"] == "s1" {
					return status(code, body)
				}
				return w.usual(x)
			})
			_, err := w.call(t.Context(), "pay", `{}`)
			time.Sleep(time.Minute)
			if streams := w.got("GET"); err != nil || len(w.got("initialize")) != 2 || streams[0].ctx.Err() == nil || streams[1].Header["mcp-session-id"] != "s2" {
				t.Error(code, err)
			}
		})
	}
}

func TestABrokenStreamIsResumedWithoutCallingAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, false)
		w.start(nil)
		w.on("tools/call", func(x exchange) *fetch.Response {
			return x.stream(func(to io.Writer) { event(to, "\nid: e1") })
		})
		w.on("GET", func(x exchange) *fetch.Response {
			return x.stream(func(to io.Writer) {
				if x.Header["last-event-id"] == "e1" && len(w.got("GET")) > 6 {
					event(to, w.got("tools/call")[0].reply(`{"paid":1}`))
				}
			})
		})
		if result, err := w.call(t.Context(), "pay", `{}`); result != `{"paid":1}` || len(w.got("tools/call")) != 1 {
			t.Error(result, err)
		}
	})
}

func TestProgressAndCancellation(t *testing.T) {
	bothGenerations(t, func(t *testing.T, w *world) {
		w.on("tools/call", func(x exchange) *fetch.Response {
			return x.stream(func(to io.Writer) {
				for _, about := range []string{"9999", x.body.Get("params._meta.progressToken").Raw} {
					event(to, `{"method":"notifications/progress","params":{"progressToken":`+about+`,"progress":1,"total":4,"message":"as `+token+`"}}`)
				}
				<-x.ctx.Done()
			})
		})
		w.start(nil)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if _, err := w.call(ctx, "pay", `{}`); err.Code != tools.Interrupted || fmt.Sprint(w.updates) != `[{"progress":1,"total":4,"message":"as [hidden]"}]` {
			t.Error(err, w.updates)
		}
		synctest.Wait()
		told := w.got("notifications/cancelled")
		if w.modern != (len(told) == 0) || !w.modern && told[0].body.Get("params.requestId").Raw != w.got("tools/call")[0].body.Get("id").Raw {
			t.Error(told)
		}
	})
}

func TestCredentialsGoOutAndNeverComeBack(t *testing.T) {
	bothGenerations(t, func(t *testing.T, w *world) {
		w.on("tools/call", func(x exchange) *fetch.Response { return x.result(`{"you":"` + x.Header["authorization"] + `"}`) })
		w.start(nil)
		if result, _ := w.call(t.Context(), "pay", `{}`); result != `{"you":"Bearer [hidden]"}` || w.got("tools/call")[0].Redirect != "manual" {
			t.Error(result)
		}
	})
	for _, server := range []mcp.Server{
		{URL: "https://a.example"}, {Name: "a", URL: "a.example/mcp"}, {Name: "a", URL: "https://me:secret@a.example"},
		{Name: "a", URL: "https://a.example", Headers: map[string]string{"Authorization": "secret\nmore"}},
		{Name: "a", URL: "https://a.example", Headers: map[string]string{"Bearer secret": ""}},
	} {
		if _, err := mcp.New(server, nil, nil); err == nil || strings.Contains(err.Error(), "secret") {
			t.Error(server, err)
		}
	}
}

func TestMarkedArgumentsAreMirroredInHeaders(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		value := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{" a", "a\r\nb: c", "=?base64?YQ==?=", "eu"})).Draw(r, "value")
		var sent string
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, true)
			w.on("tools/list", func(x exchange) *fetch.Response {
				return x.result(`{"tools":[{"name":"t","inputSchema":{"properties":{"a.b":{"properties":{"c":{"x-mcp-header":"Region"}}}}}}]}`)
			})
			w.start(nil)
			args, _ := json.Marshal(map[string]any{"a.b": map[string]string{"c": value}})
			if _, err := w.call(t.Context(), "t", string(args)); err != nil {
				t.Fatal(err)
			}
			sent = w.got("tools/call")[0].Header["mcp-param-region"]
		})
		if strings.TrimSpace(sent) != sent || strings.ContainsFunc(sent, func(c rune) bool { return c < ' ' || c > '~' }) {
			r.Fatalf("%q cannot be sent", sent)
		}
		if wrapped, ok := strings.CutPrefix(sent, "=?base64?"); ok {
			decoded, _ := base64.StdEncoding.DecodeString(strings.TrimSuffix(wrapped, "?="))
			sent = string(decoded)
		}
		if sent != value {
			r.Fatalf("%q arrives as %q", value, sent)
		}
	})
}
