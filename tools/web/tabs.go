package web

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

// listPatience is how long the browser has to say where a tab is.
const listPatience = 5 * time.Second

// Tab is one of the agent's tabs.
type Tab struct {
	ID    int    `json:"tab"`
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Users marks the user's own tab, in which Selection was selected when they handed it over.
	Users     bool   `json:"users_own,omitempty"`
	Selection string `json:"-"`
	// FrameOf is the tab around a frame of another origin, which counts as a tab itself.
	FrameOf int `json:"frame_of,omitempty"`
	// Origin is empty for a page that is not on the web, such as an error page.
	Origin string `json:"-"`
}

// Tabs knows which of the browser's tabs one agent works in.
type Tabs struct {
	Browser Browser
	Log     Log
	URLs    policy.URLParser
	// OnUse, if set, hears that a tab was opened or used.
	OnUse func()

	mu sync.Mutex
	// used has the tabs that this agent opened or used, the latest last.
	used []int
	// asked has the address that each was opened with, which is the one that an answer would cite.
	asked map[int]string
	// lent is when the user last handed a tab over.
	lent atomic.Int64
}

func (t *Tabs) tabFrom(listed gjson.Result) Tab {
	tab := Tab{ID: int(listed.Get("id").Int()), URL: listed.Get("url").Str, Title: fmt.Sprintf("%.200s", listed.Get("title").Str)}
	tab.Origin, _ = t.URLs.Origin(tab.URL)
	tab.Users, tab.Selection, tab.FrameOf = listed.Get("lent").Exists(), listed.Get("lent.selection").Str, int(listed.Get("frameOf").Int())
	return tab
}

// shown leaves out the query and the fragment, which may hold a token.
func (t Tab) shown() Tab {
	if end := strings.IndexAny(t.URL, "?#"); end >= 0 {
		t.URL = t.URL[:end]
	}
	t.URL = fmt.Sprintf("%.300s", t.URL)
	return t
}

// List returns every tab that the agent may use. One that the user has just handed over becomes the default.
func (t *Tabs) List(ctx context.Context) ([]Tab, error) {
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	listed, err := t.Browser(ctx, BrowserRequest{Op: "list"})
	tabs := []Tab{}
	for _, tab := range listed.Array() {
		tabs = append(tabs, t.tabFrom(tab))
		if since := tab.Get("lent.since").Int(); since != 0 && t.lent.Swap(since) != since {
			t.Use(int(tab.Get("id").Int()))
		}
	}
	return tabs, err
}

// InUse returns the open tabs that this agent has opened or used, the latest last.
func (t *Tabs) InUse(ctx context.Context) (tabs []Tab, err error) {
	all, err := t.List(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range t.used {
		if i := slices.IndexFunc(all, func(tab Tab) bool { return tab.ID == id }); i >= 0 {
			tabs = append(tabs, all[i])
		}
	}
	return tabs, err
}

// Use makes a tab the one that calls without a tab act on.
func (t *Tabs) Use(id int) {
	if t.OnUse != nil {
		t.OnUse()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.used = append(slices.DeleteFunc(t.used, func(other int) bool { return other == id }), id)
}

// Named returns the tab that a call's arguments name, or else the one last opened or used.
func (t *Tabs) Named(ctx context.Context, args json.RawMessage) (Tab, error) {
	id := gjson.GetBytes(args, "tab")
	among, missing := t.InUse, "No tab is in use."
	if id.Exists() {
		among, missing = t.List, "There is no tab "+id.Raw+"."
	}
	tabs, err := among(ctx)
	if err != nil {
		return Tab{}, err
	}
	for _, tab := range slices.Backward(tabs) {
		if !id.Exists() || int64(tab.ID) == id.Int() {
			return tab, nil
		}
	}
	return Tab{}, tools.Fail(tools.NotFound, missing, "Open one with tab_open, or give a tab from tab_list.")
}

type tabOpenArgs struct {
	URL string `json:"url"`
}

type tabCloseArgs struct {
	Tab int `json:"tab"`
}

// Tools returns tab_open, tab_list and tab_close.
func (t *Tabs) Tools() []*tools.Tool {
	return []*tools.Tool{
		tools.New(tools.Tool{
			Name: "tab_open", Description: "Open a URL in a tab, with the user's login, to operate it with page tools or its own.",
			Effect: policy.Net, Toolset: Toolset,
			Destination: func(args json.RawMessage) (string, error) { return t.tabOrigin(gjson.GetBytes(args, "url").Str) },
			Address:     func(args json.RawMessage) (string, bool) { return gjson.GetBytes(args, "url").Str, false },
		}, t.open),
		tools.New(tools.Tool{Name: "tab_list", Description: "List your tabs.", Effect: policy.Net, Toolset: Toolset, Local: true}, t.list),
		tools.New(tools.Tool{Name: "tab_close", Description: "Close one of your tabs.", Effect: policy.Net, Toolset: Toolset, Local: true}, t.close),
	}
}

func (t *Tabs) tabOrigin(address string) (string, error) {
	origin, err := t.URLs.Origin(address)
	if err != nil {
		return "", tools.Fail(tools.InvalidArguments, err.Error(), "Give a whole http or https address.")
	}
	return origin, nil
}

func (t *Tabs) open(ctx context.Context, call *tools.Call, args tabOpenArgs) (Tab, error) {
	const mostRedirects = 10
	address := args.URL
	for range mostRedirects {
		opened, err := t.Browser(ctx, BrowserRequest{Op: "open", URL: address})
		if err != nil {
			return Tab{}, err
		}
		if redirect := opened.Get("redirect"); redirect.Exists() {
			address = redirect.Str
			if err := call.Reach(address); err != nil {
				return Tab{}, err
			}
			continue
		}
		tab := t.tabFrom(opened)
		t.Use(tab.ID)
		t.mu.Lock()
		if t.asked == nil {
			t.asked = map[int]string{}
		}
		t.asked[tab.ID] = args.URL
		t.mu.Unlock()
		return tab.told(call), nil
	}
	return Tab{}, tools.Fail(tools.Failed, "The address keeps redirecting from site to site.", "Tell the user, who may need to sign in there.")
}

// told is the tab as the caller hears of it. Its site wrote the title and the path.
func (t Tab) told(call *tools.Call) Tab {
	if t.Origin != "" && (t.Title != "" || strings.TrimSuffix(t.URL, "/") != t.Origin) {
		call.Read(t.Origin)
	}
	return t.shown()
}

func (t *Tabs) list(ctx context.Context, call *tools.Call, _ struct{}) (map[string][]Tab, error) {
	tabs, err := t.List(ctx)
	for i, tab := range tabs {
		tabs[i] = tab.told(call)
	}
	return map[string][]Tab{"tabs": tabs}, err
}

func (t *Tabs) close(ctx context.Context, call *tools.Call, args tabCloseArgs) (map[string]int, error) {
	if _, err := t.Named(ctx, call.Args); err != nil {
		return nil, err
	}
	_, err := t.Browser(ctx, BrowserRequest{Op: "close", ID: args.Tab})
	return map[string]int{"closed": args.Tab}, err
}
