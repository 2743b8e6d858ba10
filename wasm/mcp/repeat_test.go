package mcp_test

import (
	"encoding/json"
	"testing"
	"time"

	"tabkeel/tools"
	"tabkeel/wasm/fetch"
)

func TestASecondTryOfAnUnansweredActHasTheFirstKey(t *testing.T) {
	bothGenerations(t, func(t *testing.T, w *world) {
		w.start(nil)
		for _, step := range []struct {
			key, args, sent string
			answered        bool
			after           time.Duration
		}{
			{key: "a", args: `{"n":1}`, sent: "a"},
			{key: "b", args: `{"n":1}`, sent: "a"},
			{key: "c", args: `{"n":1}`, sent: "a", answered: true},
			{key: "d", args: `{"n":1}`, sent: "d"},
			{key: "e", args: `{"n":2}`, sent: "e"},
			{key: "after another act", args: `{"n":1}`, sent: "d", answered: true},
			{key: "f", args: `{"n":2}`, sent: "f", after: time.Hour},
		} {
			w.on("tools/call", func(x exchange) *fetch.Response {
				if step.answered {
					return w.usual(x)
				}
				return nil
			})
			time.Sleep(step.after)
			w.state()
			before := len(w.got("tools/call"))
			_, err := w.offers[1].Execute(t.Context(), &tools.Call{Args: json.RawMessage(step.args), Key: step.key})
			sent := w.got("tools/call")[before:]
			if (err == nil) != step.answered || len(sent) != 1 || sent[0].body.Get("params._meta.tabkeel/idempotencyKey").Str != step.sent {
				t.Errorf("%+v: sent %d, first %s; %v", step, len(sent), sent[0].body, err)
			}
		}
	})
}
