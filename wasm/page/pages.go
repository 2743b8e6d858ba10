// Package page joins an agent to the web pages that it works on: their WebMCP
// tools and context, the browser's tabs, and runs that cross from one page to the next.
package page

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/outside"
	pagetools "tabkeel/tools/page"
	"tabkeel/tools/policy"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/window"
)

// Pages are the page that holds an agent and, in the extension, the agent's tabs.
type Pages struct {
	// Origin, DOM and ModelContext are those of the page that holds the agent. ModelContext may be nil.
	Origin       string
	DOM          pagetools.DOM
	ModelContext ModelContext
	Sources      *outside.Sources
	// Tabs is nil unless the agent works in tabs.
	Tabs    *Tabs
	Preview *Preview

	// own is set, and inTabs true, where tools and context reach the model.
	own    *Page
	inTabs bool
}

// Connect starts WebMCP, until life ends. Unless used, it only exposes tools.
func (p *Pages) Connect(ctx, life context.Context, used bool, exposure *Exposure) {
	p.inTabs = used && p.Tabs != nil
	// An extension's own page is no site, and browsers refuse to list its tools.
	used = used && (p.Tabs == nil || policy.OnWeb(p.Origin))
	if p.ModelContext == nil || !used && len(exposure.tools) == 0 {
		return
	}
	own := New(p.ModelContext, p.Sources.Add("webmcp", p.Origin))
	exposure.page = own
	exposure.Refresh(ctx)
	if used {
		p.own = own
		p.Sync(ctx)
		go own.Follow(life)
	}
}

// Sync does not wait for toolchange, which may come after the next request has left.
func (p *Pages) Sync(ctx context.Context) {
	if p.own != nil {
		p.own.Sync(ctx)
	}
	if p.inTabs {
		p.Tabs.sync(ctx)
	}
}

// Tools returns the page toolset. With previews, it also reaches the preview.
func (p *Pages) Tools(previews bool) []*tools.Tool {
	find, destination := p.outer, func(json.RawMessage) (string, error) { return p.Origin, nil }
	if p.Tabs != nil {
		destination = p.Tabs.Origin
	}
	if previews {
		find, destination = p.Preview.beside(find, destination)
	}
	var all []*tools.Tool
	if p.Tabs != nil {
		all = pagetools.TabTools(find, destination)
	} else {
		all = pagetools.On(p.Origin, find)
	}
	if previews {
		pagetools.Choosing(all, `"preview":{"type":"boolean"}`, destination)
	}
	if p.Tabs != nil && p.Tabs.Screenshots {
		all = append(all, p.Tabs.screenshotTool())
	}
	return all
}

// Document is the page that a page tool's arguments mean.
func (p *Pages) Document(ctx context.Context, args json.RawMessage) (pagetools.Document, error) {
	if p.Preview.meant(args) {
		return p.Preview.document(), nil
	}
	return p.outer(ctx, args, "")
}

// outer finds a document other than the preview.
func (p *Pages) outer(ctx context.Context, args json.RawMessage, approved string) (pagetools.Document, error) {
	if p.Tabs != nil {
		return p.Tabs.Document(ctx, args, approved)
	}
	return pagetools.Document{Origin: p.Origin, DOM: p.DOM}, nil
}

// Snapshots gives the state that the pages have published.
func (p *Pages) Snapshots(messages []llm.Message) []window.Fact {
	if p.own == nil && !p.inTabs {
		return nil
	}
	var pages []*Page
	if p.own != nil {
		pages = append(pages, p.own)
	}
	for _, tab := range p.tabPages() {
		pages = append(pages, tab.Page)
	}
	return Facts(messages, pages...)
}

// TabOf returns the tab that offers a tool, or 0.
func (p *Pages) TabOf(tool *tools.Tool) int {
	for _, page := range p.tabPages() {
		if page.source.Has(tool) {
			return page.tab
		}
	}
	return 0
}

// ToolsByTab says whose each tool is, since two sites may both offer "search".
func (p *Pages) ToolsByTab() window.Fact {
	var lines []string
	for _, page := range p.tabPages() {
		var names []string
		for _, tool := range p.Sources.Registry.List(policy.ActMode) {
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

// UserTab tells of the tab that the user has handed over, as of the last Sync.
func (p *Pages) UserTab() window.Fact {
	fact := window.Fact{ID: "user-tab"}
	if p.inTabs {
		p.Tabs.syncing.Lock()
		defer p.Tabs.syncing.Unlock()
		fact.Text, fact.Origin = p.Tabs.userTab, p.Tabs.userOrigin
	}
	return fact
}

func (p *Pages) tabPages() []*tabPage {
	if !p.inTabs {
		return nil
	}
	p.Tabs.syncing.Lock()
	defer p.Tabs.syncing.Unlock()
	return slices.Clone(p.Tabs.pages)
}
