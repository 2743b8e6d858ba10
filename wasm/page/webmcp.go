package page

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/outside"
)

// ModelContext calls a method of the page's stand-in for its modelContext:
//
//	getTools       answers {tools, snapshots, refusal}
//	toolchange     answers once the last getTools is out of date
//	executeTool    takes {name, listed, args, callId, idempotencyKey}; answers {result}, {error} or {gone}
//	registerTools  takes all the tools to expose; answers why one was refused, or ""
type ModelContext func(ctx context.Context, method, request string) (string, error)

// Through reaches the stand-in of the runtime's own page.
func Through(call func(ctx context.Context, method string, params []byte) ([]byte, error)) ModelContext {
	return func(ctx context.Context, method, request string) (string, error) {
		answer, err := call(ctx, method, []byte(request))
		return string(answer), err
	}
}

// patience is how long a busy page or frame may hold up a run.
const patience = 5 * time.Second

// Page keeps a source in step with a page.
type Page struct {
	ask    ModelContext
	source *outside.Source
	// tabOrigin is set for a page in a tab.
	tabOrigin string

	// mu is held while the page is asked, so that an older answer never replaces a newer one.
	mu                   sync.Mutex
	listing              string
	unlisted, notExposed error
}

// New returns a page that has not been asked anything yet.
func New(modelContext ModelContext, source *outside.Source) *Page {
	return &Page{ask: modelContext, source: source}
}

// Follow syncs at each change that the page announces, until ctx ends.
func (p *Page) Follow(ctx context.Context) {
	for {
		if _, err := p.ask(ctx, "toolchange", ""); err != nil {
			return
		}
		p.Sync(ctx)
	}
}

// Sync reads the page's tools and context. A page that does not answer keeps those it had.
func (p *Page) Sync(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	listing, err := p.ask(limited, "getTools", "")
	if ctx.Err() != nil {
		return
	}
	defer p.report()
	if p.unlisted = nil; err != nil {
		p.unlisted = tools.Fail(tools.Unavailable, "The page did not list its tools: "+err.Error()+".", "It is asked again at the next step.")
		return
	}
	if refusal := gjson.Get(listing, "refusal"); refusal.Exists() {
		p.unlisted = tools.Fail(tools.Unavailable, "The page's tools cannot be listed: "+refusal.Str+".",
			"WebMCP needs HTTPS or localhost, and is off under Permissions-Policy: tools=() and Origin-Agent-Cluster: ?0.")
	}
	if listing == p.listing {
		return
	}
	p.listing = listing
	var offers []outside.Offer
	for _, listed := range gjson.Get(listing, "tools").Array() {
		offers = append(offers, p.offer(listed))
	}
	p.source.Replace(offers)
}

func (p *Page) report() {
	if p.unlisted != nil {
		p.source.Report(p.unlisted)
	} else {
		p.source.Report(p.notExposed)
	}
}

func (p *Page) offer(listed gjson.Result) outside.Offer {
	definition := outside.Definition{
		Name: listed.Get("name").Str, Description: listed.Get("description").Str,
		InputSchema: json.RawMessage(listed.Get("inputSchema").Raw), Timeout: int(listed.Get("timeout").Int()),
	}
	reads := onlyReads(listed)
	if reads {
		definition.Annotations = json.RawMessage(`{"readOnlyHint":true}`)
	}
	return outside.Offer{
		Key: listed.Get("frame").Raw + " " + definition.Name, Definition: definition, Origin: p.originOf(listed), ThirdParty: p.tabOrigin != "",
		Execute: func(ctx context.Context, call *tools.Call) (json.RawMessage, error) {
			request, err := tools.Encode(map[string]any{
				"name": definition.Name, "listed": listed.Raw, "args": call.Args, "callId": call.ID, "idempotencyKey": call.Key,
			})
			if err != nil {
				return nil, err
			}
			answer, err := p.ask(ctx, "executeTool", string(request))
			if err != nil {
				return nil, err
			}
			return outcome(definition.Name, reads, gjson.Parse(answer))
		},
	}
}

// onlyReads believes a hint only as the page wrote it, since getTools lists the string "false" as true.
func onlyReads(listed gjson.Result) bool {
	says := func(hint string) bool { return listed.Get("annotations."+hint).String() == "true" }
	return listed.Get("seen").Bool() && says("readOnlyHint") && !says("consequentialHint") && !says("destructiveHint")
}

// NewTab returns a page of somebody else's. All that it lists belongs to origin,
// whatever it claims, and its hints are only claims.
func NewTab(modelContext ModelContext, source *outside.Source, origin string) *Page {
	return &Page{ask: modelContext, source: source, tabOrigin: origin}
}

func (p *Page) originOf(listed gjson.Result) string {
	return cmp.Or(p.tabOrigin, listed.Get("origin").Str)
}

// Speaks reports whether anything that the page wrote would reach the model.
func (p *Page) Speaks() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return gjson.Get(p.listing, "tools.0").Exists() || gjson.Get(p.listing, "snapshots.0").Exists()
}
