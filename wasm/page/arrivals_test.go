package page_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"tabkeel/tools"
	"tabkeel/wasm/page"
)

func TestWhichTicketsBringARun(t *testing.T) {
	ticket := func(format int, left string, age time.Duration) string {
		return fmt.Sprintf(`{"format":%d,"time":%d,"type":%q,"workspace":"opfs:default","conversation":"trip","from":0,"calls":[],"answers":{},"taken":true}`,
			format, time.Now().Add(-age).UnixMilli(), left)
	}
	for name, c := range map[string]struct{ ticket, reached, want string }{
		"a tool's link":       {ticket(1, "push", 0), "navigate", "trip"},
		"a tool's reload":     {ticket(1, "reload", 0), "reload", "trip"},
		"a tool's going back": {ticket(1, "traverse", 0), "back_forward", "trip"},
		"a person's reload":   {ticket(1, "push", 0), "reload", ""},
		"a person's Back":     {ticket(1, "push", 0), "back_forward", ""},
		"stale":               {ticket(1, "push", 61*time.Second), "navigate", ""},
		"another format":      {ticket(2, "push", 0), "navigate", ""},
		"damaged":             {`{"format":1,"conversation":"trip","calls":7}`, "navigate", ""},
		"none":                {"", "navigate", ""},
	} {
		if got := (page.Arrival{Ticket: c.ticket, Reached: c.reached}).Conversation(); got != c.want {
			t.Errorf("%s: the conversation is %q, want %q", name, got, c.want)
		}
	}
}

func TestARunWaitsForThePageToSettle(t *testing.T) {
	const never, ms = time.Hour, time.Millisecond
	for name, c := range map[string]struct {
		toolAt, loadedAt, idleAt, stopAt, want time.Duration
	}{
		"tools from the start": {0, 0, 0, never, 300 * ms},
		"a late tool":          {950 * ms, 0, 0, never, 1300 * ms},
		"no tools":             {never, 0, 0, never, 2000 * ms},
		"a slow load":          {0, 3050 * ms, 0, never, 3300 * ms},
		"a host that draws":    {0, 0, 750 * ms, never, 800 * ms},
		"an endless load":      {0, never, 0, never, 10_000 * ms},
		"stopped":              {never, 0, 0, 150 * ms, 150 * ms},
	} {
		synctest.Test(t, func(t *testing.T) {
			began, own, stop := time.Now(), &tools.Tool{Source: "webmcp"}, make(chan struct{})
			defer time.AfterFunc(c.stopAt, func() { close(stop) }).Stop()
			settled := page.Settling{
				Tools: func(context.Context) []*tools.Tool {
					if time.Since(began) < c.toolAt {
						return nil
					}
					return []*tools.Tool{own}
				},
				Readiness: func(context.Context) (page.Readiness, error) {
					return page.Readiness{Loading: time.Since(began) < c.loadedAt, Calling: time.Since(began) < c.idleAt}, nil
				},
			}.Await(t.Context(), stop)
			if waited := time.Since(began); waited != c.want || settled != (c.stopAt == never) {
				t.Errorf("%s: settled is %v after %v, want %v", name, settled, waited, c.want)
			}
		})
	}
}
