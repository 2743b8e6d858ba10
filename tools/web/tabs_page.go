package web

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	pagetools "tabkeel/tools/page"
)

// Move says what became of a tab because of a call. It is empty if the tab stayed.
type Move struct {
	Navigated string `json:"navigated,omitempty"`
	Redirect  string `json:"redirect,omitempty"`
	Note      string `json:"note,omitempty"`
}

// Ask calls the page in a tab. The browser does nothing if the tab is no longer at origin.
func (t *Tabs) Ask(ctx context.Context, id int, origin, method, body string) (answer string, move Move, err error) {
	asked, err := t.Browser(ctx, BrowserRequest{Op: method, ID: id, Origin: origin, Body: body})
	if address := asked.Get("redirect").Str; address != "" {
		move = Move{Redirect: address, Note: "The tab was kept from leaving for another site. Do not repeat the call: use tab_open to go there."}
	} else if address := asked.Get("navigated").Str; address != "" {
		move = Move{Navigated: Tab{URL: address}.shown().URL, Note: "The tab is on a new page, with other refs and maybe other tools. Do not repeat the call: look there for its outcome."}
	}
	return asked.Get("answer").Str, move, err
}

// Origin is the Destination of a page tool's call.
func (t *Tabs) Origin(args json.RawMessage) (string, error) {
	tab, err := t.Named(context.Background(), args)
	if err == nil && tab.Origin == "" {
		err = tools.Fail(tools.Unavailable, fmt.Sprintf("Tab %d shows no web page.", tab.ID), "Open the address again with tab_open.")
	}
	return tab.Origin, err
}

// Document is a page.Finder.
func (t *Tabs) Document(ctx context.Context, args json.RawMessage, approved string) (pagetools.Document, error) {
	tab, err := t.Named(ctx, args)
	origin := tab.Origin
	if approved != "" && err == nil {
		origin = approved
		t.Use(tab.ID)
	}
	return pagetools.Document{Tab: tab.ID, Origin: origin, DOM: func(ctx context.Context, request pagetools.Request) (json.RawMessage, error) {
		body, _ := tools.Encode(request) // It holds nothing that cannot be encoded.
		answer, move, err := t.Ask(ctx, tab.ID, origin, "page", string(body))
		reads := request.Action == "read" || request.Action == "outline"
		switch {
		case err != nil:
			return nil, err
		case move.Navigated == "" && gjson.Get(answer, "error").Exists(): // The tab has stayed, so the refusal is the whole story.
		case move != Move{} && pagetools.IsAction("page_"+request.Action):
			return tools.Encode(struct {
				Move
				Text string `json:"text"`
			}{move, gjson.Get(answer, "text").Str + gjson.Get(answer, "error.message").Str})
		case answer == "":
			return nil, tools.Fail(tools.Conflict, "The page changed while it was being read.", "Read it again with page_read.")
		case reads && !gjson.Get(answer, "error").Exists():
			err = t.Log.Add(ctx, t.cited(tab), gjson.Get(answer, "title").Str)
		}
		return json.RawMessage(answer), err
	}}, err
}

// cited is the address by which the model knows a tab's page.
func (t *Tabs) cited(tab Tab) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.asked[tab.ID] == tab.URL {
		return tab.URL
	}
	return tab.shown().URL
}
