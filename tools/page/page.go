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

// Request is something to do to the DOM.
type Request struct {
	Action string `json:"action" jsonschema:"enum=read,enum=outline,enum=describe,enum=find,enum=click,enum=fill"`
	Ref    string `json:"ref,omitempty"`
	// Value is what to fill in, or the name to find.
	Value string `json:"value,omitempty"`
	Role  string `json:"role,omitempty"`
}

// DOM carries out a request. It answers {text, url, title, note, elements} or {error: {code, message, hint}}.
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

// On returns page_read, page_click and page_fill for the documents that find gives.
func On(origin string, find Finder) []*tools.Tool {
	p := &page{find: find, last: map[readingKey]result{}}
	return []*tools.Tool{
		tools.New(tools.Tool{
			Name: "page_read", Description: "Read the main content of the user's page as Markdown. Links and controls come with refs.",
			Effect: policy.Read, Toolset: Toolset, Origin: origin,
		}, p.read),
		tools.New(tools.Tool{
			Name: "page_click", Description: "Click an element by its ref from page_read. Read again to see what happened.",
			Effect: policy.Act, Toolset: Toolset, Origin: origin, Target: p.target,
		}, func(ctx context.Context, call *tools.Call, args clickArgs) (result, error) {
			return p.operate(ctx, call, Request{Action: "click", Ref: args.Ref})
		}),
		tools.New(tools.Tool{
			Name: "page_fill", Description: "Set a field, select, checkbox or editor by its ref from page_read, replacing what it holds.",
			Effect: policy.Act, Toolset: Toolset, Origin: origin, Target: p.target,
		}, func(ctx context.Context, call *tools.Call, args fillArgs) (result, error) {
			return p.operate(ctx, call, Request{Action: "fill", Ref: args.Ref, Value: args.Value})
		}),
	}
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

func (p *page) ask(ctx context.Context, args json.RawMessage, approved string, request Request) (result, error) {
	document, err := p.find(ctx, args, approved)
	if err != nil {
		return result{}, err
	}
	return resultOf(document.Ask(ctx, request))
}

// operate clicks or fills. The agent's own page holds that back while a person is being asked, which may take any time.
func (p *page) operate(ctx context.Context, call *tools.Call, request Request) (done result, err error) {
	document, err := p.find(ctx, call.Args, call.Origin)
	if err != nil {
		return result{}, err
	}
	ask := func() (err error) {
		done, err = resultOf(document.Ask(ctx, request))
		return err
	}
	if document.Tab == 0 {
		err = call.OffClock(ask)
	} else {
		err = ask()
	}
	return done, err
}

func (p *page) target(ctx context.Context, args json.RawMessage) (string, error) {
	described, err := p.ask(ctx, args, "", Request{Action: "describe", Ref: gjson.GetBytes(args, "ref").Str})
	return described.Text, err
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
		if reading, err = resultOf(document.Ask(ctx, Request{Action: action})); err != nil {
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
