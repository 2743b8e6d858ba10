// Package page lets a model read and operate a page that has no tool for the job.
package page

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs/text"
)

// Toolset is the name of this group of tools.
const Toolset = "page"

// pageBytes is the most text in one result.
const pageBytes = 20_000

// DOM carries out a request. It answers {text, url, title, note, elements} or {error: {code, message, hint}}.
type DOM func(context.Context, Request) (json.RawMessage, error)

type readArgs struct {
	Outline bool   `json:"outline,omitempty" jsonschema_description:"The whole page as roles and names, with its menus"`
	Query   string `json:"query,omitempty" jsonschema_description:"Only what matches"`
	Offset  int    `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"next_offset of the last result"`
}

type result struct {
	URL        string `json:"url,omitempty"`
	Title      string `json:"title,omitempty"`
	Navigated  string `json:"navigated,omitempty"`
	Redirect   string `json:"redirect,omitempty"`
	Note       string `json:"note,omitempty"`
	NextOffset int    `json:"next_offset,omitempty"`
	Text       string `json:"text"`
}

// PreviewTab stands for the preview among tabs.
const PreviewTab = -1

// Document is the page that a call acts on.
type Document struct {
	// Tab is 0 for the page that the agent is in.
	Tab    int
	Origin string
	DOM    DOM
}

// Finder gives the document of a call. approved is the origin that the gate let
// the call through to, or "" before it has.
type Finder func(ctx context.Context, args json.RawMessage, approved string) (Document, error)

// Destination gives the origin of the document that a call means.
type Destination = func(args json.RawMessage) (string, error)

// readingKey keeps a reading from being continued under another origin's approval.
type readingKey struct {
	tab            int
	origin, action string
}

type page struct {
	find Finder
	mu   sync.Mutex
	// last has the latest reading of each kind, so that its parts join up though the page moves on.
	last map[readingKey]result
}

// TabTools returns the tools for tabs. destination gives the origin of a call's tab.
func TabTools(find Finder, destination Destination) []*tools.Tool {
	all := On("", find)
	Calling(all, "a tab")
	Choosing(all, `"tab":{"type":"integer","description":"Default: the last used"}`, destination)
	return all
}

// Calling gives the user's page another name in the tools' descriptions.
func Calling(all []*tools.Tool, name string) {
	for _, tool := range all {
		tool.Description = strings.Replace(tool.Description, "the user's page", name, 1)
	}
}

// Choosing gives tools an argument that chooses among documents. destination gives the origin of the chosen one.
func Choosing(all []*tools.Tool, property string, destination Destination) {
	const properties = `"properties":{`
	for _, tool := range all {
		tool.Destination = destination
		tool.InputSchema = json.RawMessage(strings.Replace(string(tool.InputSchema), properties, properties+property+",", 1))
	}
}

// On returns page_read and the actions for the documents that find gives.
func On(origin string, find Finder) []*tools.Tool {
	p := &page{find: find, last: map[readingKey]result{}}
	return append([]*tools.Tool{
		tools.New(tools.Tool{
			Name: "page_read", Description: "Read the main content of the user's page as Markdown. Links and controls come with refs.",
			Effect: policy.Read, Toolset: Toolset, Origin: origin,
		}, p.read),
	}, p.actions(origin)...)
}

// Ask carries out a request, and turns the page's refusal into an error.
func (d Document) Ask(ctx context.Context, request Request) (gjson.Result, error) {
	encoded, err := d.DOM(ctx, request)
	answer := gjson.ParseBytes(encoded)
	if code := answer.Get("error.code").Str; code != "" {
		err = tools.Fail(tools.Code(code), answer.Get("error.message").Str, answer.Get("error.hint").Str)
	}
	return answer, err
}

func resultOf(answer gjson.Result, err error) (result, error) {
	field := func(path string) string { return answer.Get(path).Str }
	return result{
		URL: text.Head(field("url"), 300), Title: text.Head(field("title"), 200), Note: field("note"), Text: field("text"),
		Navigated: field("navigated"), Redirect: field("redirect"),
	}, err
}

func (p *page) read(ctx context.Context, call *tools.Call, args readArgs) (reading result, err error) {
	action := "read"
	if args.Outline {
		action = "outline"
	}
	document, err := p.find(ctx, call.Args, call.Origin)
	if err != nil {
		return result{}, err
	}
	key := readingKey{document.Tab, document.Origin, action}
	if args.Offset == 0 {
		if reading, err = resultOf(document.Ask(ctx, Request{Action: action, Query: args.Query})); err != nil {
			return result{}, err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if args.Offset == 0 {
		p.last[key] = reading
	} else if reading = p.last[key]; args.Offset >= len(reading.Text) || !utf8.RuneStart(reading.Text[args.Offset]) {
		return result{}, tools.Fail(tools.InvalidArguments, "No part of the last reading starts at offset "+strconv.Itoa(args.Offset)+".",
			"Give its next_offset with the same outline, or leave offset out to read anew.")
	}
	rest := reading.Text[args.Offset:]
	reading.Text = text.Head(rest, max(call.PageBytes(pageBytes)-len(reading.URL)-len(reading.Title), 100))
	if len(reading.Text) < len(rest) {
		if end := strings.LastIndexByte(reading.Text, '\n'); end > len(reading.Text)/2 {
			reading.Text = reading.Text[:end+1]
		}
		reading.NextOffset = args.Offset + len(reading.Text)
	}
	return reading, nil
}
