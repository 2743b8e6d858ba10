package api

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	"tabkeel/tools/policy"
	"tabkeel/tools/web"
	"tabkeel/wasm/webmcp"
	"tabkeel/wasm/window"
)

// webTabs is the agent's browser tabs, and the WebMCP tools in them.
type webTabs struct {
	web.Tabs
	// syncing is held while the tabs are asked, and guards pages.
	syncing sync.Mutex
	pages   []*tabPage
}

// tabPage lasts for as long as a tab stays on one granted origin.
type tabPage struct {
	*webmcp.Page
	tab    int
	origin string
	source *outside.Source
}

func (r *runtime) addTabTools(toolsets []string) error {
	r.tabs.Browser, r.tabs.Log = r.askBrowser, r.logVisit
	if !r.web.Tabs || !slices.Contains(toolsets, web.Toolset) {
		return nil
	}
	for _, tool := range r.tabs.Tools() {
		if err := r.registry.Add(tool); err != nil {
			return err
		}
	}
	return nil
}

// syncTabs lists the tools of each tab anew.
func (r *runtime) syncTabs(ctx context.Context) {
	r.tabs.syncing.Lock()
	defer r.tabs.syncing.Unlock()
	open, err := r.tabs.InUse(ctx)
	if err != nil {
		return // Each call names its origin, so a stale tool cannot run on another.
	}
	open = slices.DeleteFunc(open, func(tab web.Tab) bool {
		granted, err := r.askBrowser(ctx, web.BrowserRequest{Op: "granted", Origin: tab.Origin})
		if err == nil && !granted.Bool() && slices.ContainsFunc(r.tabs.pages, func(page *tabPage) bool { return page.origin == tab.Origin }) {
			_ = r.trust.ForgetSite(ctx, tab.Origin) // The gate tries again at a call to the site.
		}
		return err != nil || !granted.Bool() || r.policy.Call(policy.Subject{Effect: policy.Read, Origin: tab.Origin}).Action == policy.Deny
	})
	if ctx.Err() != nil {
		return
	}
	r.tabs.pages = slices.DeleteFunc(r.tabs.pages, func(page *tabPage) bool {
		at := slices.IndexFunc(open, func(tab web.Tab) bool { return tab.ID == page.tab && tab.Origin == page.origin })
		if at < 0 {
			r.dropSource(page.source)
		} else {
			open = slices.Delete(open, at, at+1)
		}
		return at < 0
	})
	for _, tab := range open {
		source := r.newSource("webmcp", tab.Origin)
		r.tabs.pages = append(r.tabs.pages, &tabPage{webmcp.NewTab(r.modelContextOf(tab), source, tab.Origin), tab.ID, tab.Origin, source})
	}
	// One busy tab must not add its wait to the next one's.
	synced := make(chan struct{})
	for _, page := range r.tabs.pages {
		go func() {
			page.Sync(ctx)
			synced <- struct{}{}
		}()
	}
	for range r.tabs.pages {
		<-synced
	}
	// Words whose reading cannot be recorded are kept from the model.
	r.tabs.pages = slices.DeleteFunc(r.tabs.pages, func(page *tabPage) bool {
		unrecorded := page.Speaks() && r.gate.Sites.Readings.Add(context.WithoutCancel(ctx), page.origin) != nil
		if unrecorded {
			r.dropSource(page.source)
		}
		return unrecorded
	})
}

func (r *runtime) dropSource(source *outside.Source) {
	source.Replace(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sources = slices.DeleteFunc(slices.Clone(r.sources), func(other *outside.Source) bool { return other == source })
}

func (r *runtime) modelContextOf(tab web.Tab) webmcp.ModelContext {
	return func(ctx context.Context, method, request string) (string, error) {
		answer, move, err := r.tabs.Ask(ctx, tab.ID, tab.Origin, method, request)
		if err != nil || method != "executeTool" {
			return answer, err
		}
		r.tabs.Use(tab.ID)
		// Leaving a page fails what was still running in it, which says nothing of the call's outcome.
		if move == (web.Move{}) || gjson.Get(answer, "gone").Bool() {
			return answer, nil
		}
		moved, err := tools.Encode(map[string]any{"result": struct {
			web.Move
			Result json.RawMessage `json:"result,omitempty"`
			Error  string          `json:"error,omitempty"`
		}{move, json.RawMessage(gjson.Get(answer, "result").Raw), gjson.Get(answer, "error.message").Str}})
		return string(moved), err
	}
}

func (r *runtime) tabPages() []*tabPage {
	r.tabs.syncing.Lock()
	defer r.tabs.syncing.Unlock()
	return slices.Clone(r.tabs.pages)
}

// tabOf returns the tab that offers a tool, or 0.
func (r *runtime) tabOf(tool *tools.Tool) int {
	for _, page := range r.tabPages() {
		if page.source.Has(tool) {
			return page.tab
		}
	}
	return 0
}

// tabsFact says whose each tool is, since two sites may both offer "search".
func (r *runtime) tabsFact() window.Fact {
	var lines []string
	for _, page := range r.tabPages() {
		var names []string
		for _, tool := range r.registry.List(policy.ActMode) {
			if len(names) < tools.MostListed && page.source.Has(tool) {
				names = append(names, tool.Name)
			}
		}
		if names != nil {
			lines = append(lines, fmt.Sprintf("Tab %d (%s) offers: %s.", page.tab, page.origin, strings.Join(names, ", ")))
		}
	}
	return window.Fact{ID: "tab-tools", Text: strings.Join(lines, "\n")}
}
