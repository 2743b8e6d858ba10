package web

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

const (
	maxResults   = 10
	templateWait = 10 * time.Second
)

type searchArgs struct {
	Query string `json:"query" jsonschema:"minLength=1,maxLength=500"`
}

type searchResult struct {
	Results []link `json:"results"`
	Note    string `json:"note,omitempty"`
}

func searchTool(c Config) *tools.Tool {
	return tools.New(tools.Tool{
		Name: "web_search", Toolset: Toolset, Effect: policy.Net, Hosted: c.SearchHost != "",
		Description: "Search the web for titles, URLs and snippets. Fetch a result before you rely on it.",
		Destination: func(args json.RawMessage) (string, error) {
			if c.SearchHost != "" {
				return c.SearchHost, nil
			}
			ctx, cancel := context.WithTimeout(context.Background(), templateWait)
			defer cancel()
			address, err := c.searchAddress(ctx, gjson.GetBytes(args, "query").Str)
			if err != nil {
				return "", err
			}
			return c.URLs.Origin(address)
		},
	}, func(ctx context.Context, call *tools.Call, args searchArgs) (searchResult, error) {
		found, err := c.search(ctx, call, args.Query)
		result := searchResult{Results: c.best(found)}
		if len(result.Results) == 0 {
			result.Note = "Nothing was found. Try other words."
		}
		return result, err
	})
}

func (c Config) search(ctx context.Context, call *tools.Call, query string) ([]link, error) {
	if c.SearchHost != "" {
		encoded, err := c.Run(ctx, call, module, searchArgs{query})
		found := gjson.ParseBytes(encoded)
		if err == nil && !found.IsArray() {
			err = tools.Fail(tools.Failed, "The page's web.search did not return an array of { title, url, snippet }.", "Tell the user.")
		}
		return linksIn(found, "snippet"), err
	}
	address, err := c.searchAddress(ctx, query)
	if err != nil {
		return nil, err
	}
	got, err := c.retrieve(ctx, call, request{URL: address, Results: true})
	if err != nil {
		return nil, err
	}
	if c.SearXNG == "" {
		return resultLinks(got.URL, got.Links), got.failure()
	}
	found := gjson.Get(got.Text, "results")
	if got.Status == 403 || got.Status < 300 && !found.IsArray() {
		return nil, tools.Fail(tools.Failed, c.SearXNG+" does not answer in SearXNG's JSON format, which is off by default.",
			"Tell the user to add json to search.formats in the instance's settings.yml, or to choose another instance.")
	}
	return linksIn(found, "content"), got.failure()
}

func (c Config) searchAddress(ctx context.Context, query string) (string, error) {
	if c.SearXNG != "" {
		address, err := url.Parse(c.SearXNG)
		if err != nil {
			return "", err
		}
		fields := address.Query()
		fields.Set("q", query)
		fields.Set("format", "json")
		address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/search") + "/search"
		address.RawQuery, address.Fragment = fields.Encode(), ""
		return address.String(), nil
	}
	template, err := c.Browser(ctx, BrowserRequest{Op: "searchTemplate"})
	if err != nil {
		return "", err
	}
	if !strings.Contains(template.Str, "{query}") {
		return "", tools.Fail(tools.Failed, "No search engine is set.",
			"Fetch addresses that you know, or ask the user to give the extension a search address with {query} in it.")
	}
	// %20 is a space in a path too, where + is not.
	return strings.ReplaceAll(template.Str, "{query}", strings.ReplaceAll(url.QueryEscape(query), "+", "%20")), nil
}

func linksIn(list gjson.Result, snippet string) (links []link) {
	for _, item := range list.Array() {
		links = append(links, link{Title: item.Get("title").Str, URL: item.Get("url").Str, Snippet: item.Get(snippet).Str})
	}
	return links
}

// best keeps the first few results that can be fetched, each once.
func (c Config) best(found []link) []link {
	kept, seen := []link{}, map[string]bool{}
	for _, result := range found {
		address := withoutAnchor(result.URL)
		if _, err := c.URLs.Origin(address); err == nil && !seen[address] && len(kept) < maxResults {
			seen[address] = true
			kept = append(kept, link{Title: clip(result.Title, 200), URL: result.URL, Snippet: clip(result.Snippet, 300)})
		}
	}
	return kept
}
