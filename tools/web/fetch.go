package web

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs/text"
)

const (
	pageBytes = 24 << 10
	maxLinks  = 30
)

type fetchArgs struct {
	URL     string `json:"url"`
	Offset  int    `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"A result's next_offset"`
	Changes bool   `json:"changes,omitempty" jsonschema_description:"Only a diff from the last fetch"`
}

type fetchResult struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	Time  string `json:"time"`
	Type  string `json:"type,omitempty"`
	// Path is the checkpoint, which holds the whole text.
	Path string `json:"path,omitempty"`
	// Changed and Since are set if there was an earlier copy to compare with.
	Changed    *bool  `json:"changed,omitempty"`
	Since      string `json:"since,omitempty"`
	NextOffset int    `json:"next_offset,omitempty"`
	Note       string `json:"note,omitempty"`
	Links      []link `json:"links,omitempty"`
	Text       string `json:"text"`
}

type fetcher struct {
	Config
	kept *checkpoints
}

func fetchTool(config Config) *tools.Tool {
	f := fetcher{config, &checkpoints{files: config.Files, urls: config.URLs}}
	return tools.New(tools.Tool{
		Name: "web_fetch", Toolset: Toolset, Effect: policy.Net,
		Description: "Read a web page as Markdown, or JSON, text or a PDF. Long text comes in parts; search its path to find a passage.",
		Destination: func(args json.RawMessage) (string, error) {
			origin, err := config.URLs.Origin(gjson.GetBytes(args, "url").Str)
			if err != nil {
				return "", tools.Fail(tools.InvalidArguments, err.Error(), "Give a whole address, such as https://example.com/page.")
			}
			return origin, nil
		},
		Address: func(args json.RawMessage) (string, bool) {
			return withoutAnchor(gjson.GetBytes(args, "url").Str), gjson.GetBytes(args, "offset").Int() > 0
		},
	}, f.run)
}

func (f fetcher) run(ctx context.Context, call *tools.Call, args fetchArgs) (*fetchResult, error) {
	args.URL = withoutAnchor(args.URL)
	result, err := f.read(ctx, call, args)
	if err != nil {
		return nil, err
	}
	if err := result.cut(args.Offset, call.PageBytes(pageBytes)); err != nil {
		return nil, err
	}
	// Either address is a fair citation.
	for _, address := range slices.Compact([]string{args.URL, result.URL}) {
		if err := f.Log.Add(ctx, address, result.Title); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// read gives the whole text. A later part comes from the checkpoint, so that parts join up even if the page has changed.
func (f fetcher) read(ctx context.Context, call *tools.Call, args fetchArgs) (*fetchResult, error) {
	if rest := f.continued(ctx, args.URL, args); rest != nil {
		return rest, nil
	}
	asked, before := request{URL: args.URL}, f.kept.load(ctx, args.URL, wholeText)
	if before != nil {
		asked.ETag, asked.Modified = before.ETag, before.Modified
	}
	got, err := f.retrieve(ctx, call, asked)
	if err != nil {
		return nil, err
	}
	if got.URL = withoutAnchor(got.URL); got.URL != args.URL {
		if rest := f.continued(ctx, got.URL, args); rest != nil {
			return rest, nil
		}
		before = f.kept.load(ctx, got.URL, wholeText)
	}
	if got.Status == notModified && before != nil {
		got.page = *before
	} else if err := got.failure(); err != nil {
		return nil, err
	}
	return f.keep(ctx, call, got.tidied(), before, args), nil
}

func (f fetcher) continued(ctx context.Context, address string, args fetchArgs) *fetchResult {
	if args.Offset == 0 {
		return nil
	}
	kind := wholeText
	if args.Changes {
		kind = lastChanges
	}
	kept := f.kept.load(ctx, address, kind)
	// Changes that were asked for on a first fetch were the whole text.
	if kept == nil && args.Changes {
		kept = f.kept.load(ctx, address, wholeText)
	}
	if kept == nil {
		return nil
	}
	return f.result(*kept)
}

func (f fetcher) keep(ctx context.Context, call *tools.Call, now page, before *page, args fetchArgs) *fetchResult {
	result := f.result(now)
	if args.Offset > 0 {
		result.tell("The earlier parts are no longer kept, so this one may not join them.")
	}
	if err := f.kept.save(ctx, now, wholeText); err != nil {
		result.tell("No copy could be kept: " + err.Error() + ".")
		result.Path = ""
	}
	switch {
	case before != nil:
		result.Changed, result.Since = new(before.Text != now.Text), before.Time
	case args.Changes:
		result.tell("There is no earlier copy to compare with, so this is the whole text.")
	}
	if before != nil && args.Changes {
		now.Text, now.Links = changes(before.Text, now.Text, call.Files.Yield), nil
		result.Text, result.Links = now.Text, nil
		if err := f.kept.save(ctx, now, lastChanges); err != nil {
			result.tell("The changes could not be kept, so later parts may not join this one.")
		}
	} else if strings.TrimSpace(now.Text) == "" && f.Browser == nil && now.Type == "text/html" {
		result.tell("The page has no text. Scripts may draw it, and only the Tabkeel extension runs them.")
	}
	return result
}

func (p page) tidied() page {
	p.Time, p.Title = time.Now().UTC().Format(time.RFC3339), clip(p.Title, 200)
	p.Links = p.Links[:min(len(p.Links), maxLinks)]
	for i := range p.Links {
		p.Links[i].Title = clip(p.Links[i].Title, 80)
	}
	return p
}

func (f fetcher) result(p page) *fetchResult {
	path, _ := f.kept.pathOf(p.URL, wholeText) // The address has passed the gate.
	return &fetchResult{URL: p.URL, Title: p.Title, Time: p.Time, Type: p.Type, Path: path.String(), Note: p.Note, Links: p.Links, Text: p.Text}
}

func (r *fetchResult) tell(note string) { r.Note = strings.TrimSpace(r.Note + " " + note) }

// cut leaves the part of the text that begins at the byte offset and fits room with the other fields.
func (r *fetchResult) cut(offset, room int) error {
	whole := r.Text
	if offset > 0 && offset >= len(whole) {
		return tools.Fail(tools.InvalidArguments, fmt.Sprintf("offset %d is past the end of the text, which has %d bytes.", offset, len(whole)), "Use a result's next_offset.")
	}
	r.Text = ""
	for len(r.Links) > 0 && (offset > 0 || encodedSize(r.Links) > room/4) {
		r.Links = r.Links[:len(r.Links)-1]
	}
	room = max(room-encodedSize(r), room/4, utf8.UTFMax)
	start, end := len(text.Head(whole, offset)), len(whole)
	if end-start > room {
		end = len(text.Head(whole, start+room))
		if line := strings.LastIndexByte(whole[start:end], '\n'); line >= room/2 {
			end = start + line + 1
		}
		r.NextOffset = end
		r.tell(fmt.Sprintf("%d bytes follow: call again with offset %d.", len(whole)-end, end))
	}
	r.Text = whole[start:end]
	return nil
}

func encodedSize(value any) int {
	encoded, _ := tools.Encode(value) // Strings and numbers always encode.
	return len(encoded)
}
