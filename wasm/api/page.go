package api

import (
	"context"
	"encoding/json"

	"tabkeel/tools"
	pagetools "tabkeel/tools/page"
)

const hostPage hostMethod[pagetools.Request, json.RawMessage] = "page"

func (r *runtime) pageTools() []*tools.Tool {
	if r.web.Tabs {
		return pagetools.TabTools(r.tabs.Document, r.tabs.Origin)
	}
	return pagetools.Tools(r.platform.Origin, r.askPage)
}

func (r *runtime) askPage(ctx context.Context, request pagetools.Request) (json.RawMessage, error) {
	return hostPage.ask(ctx, r.platform.Host, request)
}

// document is the page that a page tool's arguments mean.
func (r *runtime) document(ctx context.Context, args json.RawMessage) (pagetools.Document, error) {
	if r.web.Tabs {
		return r.tabs.Document(ctx, args, "")
	}
	return pagetools.Document{Origin: r.platform.Origin, DOM: r.askPage}, nil
}
