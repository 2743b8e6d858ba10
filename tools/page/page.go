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
)

// Toolset is the name of this group of tools.
const Toolset = "page"

// pageBytes is the most text in one result.
const pageBytes = 20_000

// Request is something to do to the DOM.
type Request struct {
	Action string `json:"action" jsonschema:"enum=read,enum=outline,enum=describe,enum=click,enum=fill"`
	Ref    string `json:"ref,omitempty"`
	Value  string `json:"value,omitempty"`
}

// DOM carries out a request. It answers {text, url, title, note} or {error: {code, message, hint}}.
type DOM func(context.Context, Request) (json.RawMessage, error)

type readArgs struct {
	Outline bool `json:"outline,omitempty" jsonschema_description:"The whole page as roles and names, with its menus"`
	Offset  int  `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"next_offset of the last result"`
}

type clickArgs struct {
	Ref string `json:"ref"`
}

type fillArgs struct {
	Ref   string `json:"ref"`
	Value string `json:"value" jsonschema_description:"Text, an option's label (one a line for several), or true or false"`
}

type result struct {
	URL        string `json:"url,omitempty"`
	Title      string `json:"title,omitempty"`
	Note       string `json:"note,omitempty"`
	NextOffset int    `json:"next_offset,omitempty"`
	Text       string `json:"text"`
}

type page struct {
	dom DOM
	mu  sync.Mutex
	// last has the latest reading of each kind, so that its parts join up though the page moves on.
	last map[string]result
}

// Tools returns page_read, page_click and page_fill for the page of an origin.
func Tools(origin string, dom DOM) []*tools.Tool {
	p := &page{dom: dom, last: map[string]result{}}
	return []*tools.Tool{
		tools.New(tools.Tool{
			Name: "page_read", Description: "Read the main content of the user's page as Markdown. Links and controls come with refs.",
			Effect: policy.Read, Toolset: Toolset, Origin: origin,
		}, p.read),
		tools.New(tools.Tool{
			Name: "page_click", Description: "Click an element by its ref from page_read. Read again to see what happened.",
			Effect: policy.Act, Toolset: Toolset, Origin: origin, Target: p.target,
		}, func(ctx context.Context, _ *tools.Call, args clickArgs) (result, error) {
			return p.ask(ctx, Request{Action: "click", Ref: args.Ref})
		}),
		tools.New(tools.Tool{
			Name: "page_fill", Description: "Set a field, select, checkbox or editor by its ref from page_read, replacing what it holds.",
			Effect: policy.Act, Toolset: Toolset, Origin: origin, Target: p.target,
		}, func(ctx context.Context, _ *tools.Call, args fillArgs) (result, error) {
			return p.ask(ctx, Request{"fill", args.Ref, args.Value})
		}),
	}
}

func (p *page) ask(ctx context.Context, request Request) (result, error) {
	answer, err := p.dom(ctx, request)
	if err != nil {
		return result{}, err
	}
	field := func(path string) string { return gjson.GetBytes(answer, path).Str }
	if code := field("error.code"); code != "" {
		return result{}, tools.Fail(tools.Code(code), field("error.message"), field("error.hint"))
	}
	return result{URL: start(field("url"), 300), Title: start(field("title"), 200), Note: field("note"), Text: field("text")}, nil
}

func (p *page) target(ctx context.Context, args json.RawMessage) (string, error) {
	described, err := p.ask(ctx, Request{Action: "describe", Ref: gjson.GetBytes(args, "ref").Str})
	return described.Text, err
}

func (p *page) read(ctx context.Context, call *tools.Call, args readArgs) (reading result, err error) {
	action := "read"
	if args.Outline {
		action = "outline"
	}
	if args.Offset == 0 {
		if reading, err = p.ask(ctx, Request{Action: action}); err != nil {
			return result{}, err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if args.Offset == 0 {
		p.last[action] = reading
	} else if reading = p.last[action]; args.Offset >= len(reading.Text) || !utf8.RuneStart(reading.Text[args.Offset]) {
		return result{}, tools.Fail(tools.InvalidArguments, "No part of the last reading starts at offset "+strconv.Itoa(args.Offset)+".",
			"Give its next_offset with the same outline, or leave offset out to read anew.")
	}
	rest := reading.Text[args.Offset:]
	reading.Text = start(rest, max(call.PageBytes(pageBytes)-len(reading.URL)-len(reading.Title), 100))
	if len(reading.Text) < len(rest) {
		if end := strings.LastIndexByte(reading.Text, '\n'); end > len(reading.Text)/2 {
			reading.Text = reading.Text[:end+1]
		}
		reading.NextOffset = args.Offset + len(reading.Text)
	}
	return reading, nil
}

// start returns the whole characters in the first limit bytes of text.
func start(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
