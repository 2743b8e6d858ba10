package webmcp

import (
	"cmp"

	"github.com/tidwall/gjson"

	"tabkeel/tools/outside"
)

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
