// Package web lets a model read the internet: by fetching, by searching, and in tabs.
package web

import (
	"context"

	"github.com/tidwall/gjson"
)

// Toolset is the name of this group of tools.
const Toolset = "web"

// BrowserRequest is a call to the option web.browser, which web/sdk/web.ts describes.
type BrowserRequest struct {
	Op     string `json:"op" jsonschema:"enum=granted,enum=revokedAt,enum=searchTemplate,enum=open,enum=list,enum=close,enum=screenshot,enum=page,enum=getTools,enum=executeTool"`
	ID     int    `json:"id,omitempty"`
	URL    string `json:"url,omitempty"`
	Origin string `json:"origin,omitempty"`
	Body   string `json:"body,omitempty"`
}

// Browser carries out a request. Its refusals are *tools.Error.
type Browser func(context.Context, BrowserRequest) (gjson.Result, error)
