package api

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/web"
)

// WebSettings say how the web toolset reaches the internet.
type WebSettings struct {
	// SearXNG is the address of an instance that answers web_search.
	SearXNG string `json:"searxng,omitempty"`
	// Isolate asks before anything is sent to one origin once another, or the user's files, has been read. It is on unless false.
	Isolate *bool `json:"isolate,omitempty"`
	// Search, Browser and Tabs say which functions the page has.
	Search  bool `json:"search,omitempty"`
	Browser bool `json:"browser,omitempty"`
	Tabs    bool `json:"tabs,omitempty"`
}

const hostBrowser hostMethod[web.BrowserRequest, json.RawMessage] = "browser"

func (r *runtime) askBrowser(ctx context.Context, request web.BrowserRequest) (gjson.Result, error) {
	encoded, err := hostBrowser.ask(ctx, r.platform.Host, request)
	answer := gjson.ParseBytes(encoded)
	if failure := answer.Get("error"); failure.Exists() {
		err = tools.Fail(tools.Code(failure.Get("code").Str), failure.Get("message").Str,
			cmp.Or(failure.Get("hint").Str, "Try another way, or tell the user what failed."))
	}
	return answer.Get("data"), err
}
