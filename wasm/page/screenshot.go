package page

import (
	"context"

	"tabkeel/tools"
	pagetools "tabkeel/tools/page"
	"tabkeel/tools/policy"
	"tabkeel/tools/web"
)

type screenshotArgs struct {
	Tab int `json:"tab,omitempty"`
}

func (t *Tabs) screenshotTool() *tools.Tool {
	return tools.New(tools.Tool{
		Name: "page_screenshot", Description: "See a tab that is on screen.",
		Effect: policy.Read, Toolset: pagetools.Toolset, Destination: t.Origin,
	}, t.screenshot)
}

func (t *Tabs) screenshot(ctx context.Context, call *tools.Call, _ screenshotArgs) (map[string]any, error) {
	tab, err := t.Named(ctx, call.Args)
	if err != nil {
		return nil, err
	}
	taken, err := t.Browser(ctx, web.BrowserRequest{Op: "screenshot", ID: tab.ID, Origin: call.Origin})
	if err != nil {
		return nil, err
	}
	// The picture also shows the tab's granted frames.
	for _, origin := range taken.Get("origins").Array() {
		if t.denies(origin.Str) {
			return nil, tools.Fail(tools.Denied, "The tab shows "+origin.Str+", which a rule denies.", "Use page_read.")
		}
		call.Read(origin.Str)
	}
	return map[string]any{
		"note":   "Secret fields, private content and frames of sites that are not granted are left blank.",
		"images": []tools.Image{{MimeType: taken.Get("mimeType").Str, Data: taken.Get("data").Str}},
	}, nil
}
