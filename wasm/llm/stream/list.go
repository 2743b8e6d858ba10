package stream

import (
	"cmp"
	"context"
	"io"
	"math"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/fetch"
	"tabkeel/wasm/llm"
)

const (
	maxListing   = 20 * time.Second
	maxListPages = 50
	maxListPage  = 16 << 20
)

// List asks the server for its models. Its error is ctx's, or else an *llm.Error.
func (c *Client) List(ctx context.Context) ([]llm.ModelInfo, error) {
	models, failed := c.list(ctx)
	if failed == nil {
		return models, nil
	}
	if failed = c.explained(ctx, failed); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, &failed.Error
}

func (c *Client) list(ctx context.Context) ([]llm.ModelInfo, *failure) {
	ctx, cancel := context.WithTimeout(ctx, maxListing)
	defer cancel()
	x := &exchange{Client: c}
	address, query := c.base.JoinPath("models"), c.base.Query()
	switch c.config.API {
	case "anthropic":
		query.Set("limit", "1000")
	case "gemini":
		query.Set("pageSize", "1000")
	}
	var models []llm.ModelInfo
	seen, windowPath := map[string]bool{}, c.preset.WindowPath
	for range maxListPages {
		address.RawQuery = query.Encode()
		page, failed := x.get(ctx, address)
		if failed != nil && failed.Kind != llm.KindWrongPath && failed.Kind != llm.KindUnknownModel {
			return nil, failed
		}
		// Ollama without a model gives null for its list.
		if !entries(page).IsArray() && page.Get("object").Str != "list" {
			return nil, fail(llm.KindNoList, "No list of models was found at "+c.base.Host+"/"+strings.TrimPrefix(address.Path, "/")+".",
				"Give the model's id yourself, or check model.baseURL.")
		}
		for _, entry := range entries(page).Array() {
			if model := x.describe(entry); model.ID != "" && !seen[model.ID] && chats(entry) {
				seen[model.ID], models = true, append(models, model)
			}
			if entry.Get("owned_by").Str == "llamacpp" {
				windowPath = "props"
			}
		}
		name, cursor := "pageToken", page.Get("nextPageToken").Str
		if page.Get("has_more").Bool() {
			name, cursor = "after_id", page.Get("last_id").Str
		}
		if cursor == "" || cursor == query.Get(name) {
			x.loadedWindows(ctx, windowPath, models)
			return models, nil
		}
		query.Set(name, cursor)
	}
	return nil, fail(llm.KindTooLarge, "The list of models at "+c.base.Host+" passed the limit of 50 pages.", "Give the model's id yourself.")
}

func entries(page gjson.Result) gjson.Result {
	if page.IsArray() {
		return page
	}
	return first(page, "data", "models")
}

func first(object gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if value := object.Get(path); value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}

// chats is false for a model that the list marks as made for something else.
func chats(entry gjson.Result) bool {
	methods := entry.Get("supportedGenerationMethods")
	return entry.Get("capabilities.completion_chat").Type != gjson.False &&
		(!methods.Exists() || strings.Contains(methods.Raw, `"generateContent"`))
}

func (x *exchange) describe(entry gjson.Result) llm.ModelInfo {
	secrets := x.credentials()
	model := llm.ModelInfo{
		ID:   hide(cmp.Or(entry.Get("id").Str, strings.TrimPrefix(entry.Get("name").Str, "models/")), secrets),
		Name: hide(first(entry, "display_name", "displayName", "name").Str, secrets),
		ContextWindow: max(0, int(first(entry,
			"context_length", "context_window", "max_context_length", "max_model_len", "max_input_tokens", "inputTokenLimit", "meta.n_ctx").Int())),
	}
	// OpenRouter's prices are for one token, and negative where they vary.
	price := func(name string) float64 { return math.Round(entry.Get("pricing."+name).Float()*1e12) / 1e6 }
	prices := llm.Prices{Input: price("prompt"), Output: price("completion"), CacheRead: price("input_cache_read"), CacheWrite: price("input_cache_write")}
	if entry.Get("pricing.prompt").Exists() && min(prices.Input, prices.Output, prices.CacheRead, prices.CacheWrite) >= 0 &&
		max(prices.Input, prices.Output, prices.CacheRead, prices.CacheWrite) < math.MaxFloat64 {
		model.Prices = &prices
	}
	return model
}

// loadedWindows asks a local server what its models run with. The list is of use
// without that, so a failure is passed over.
func (x *exchange) loadedWindows(ctx context.Context, path string, models []llm.ModelInfo) {
	if path == "" || !strings.HasSuffix(strings.TrimRight(x.base.Path, "/"), "/v1") {
		return
	}
	page, _ := x.get(ctx, x.base.JoinPath("..", path))
	windows := map[string]int64{}
	for _, entry := range entries(page).Array() {
		windows[first(entry, "id", "name").Str] = first(entry, "loaded_context_length", "context_length").Int()
	}
	shared := page.Get("default_generation_settings.n_ctx").Int()
	for i, model := range models {
		if window := cmp.Or(windows[model.ID], shared); window > 0 {
			models[i].ContextWindow = int(window)
		}
	}
}

// get sends the headers of a request for a reply, so that it meets the same
// CORS rules. An answer that is not JSON comes back empty.
func (x *exchange) get(ctx context.Context, address *url.URL) (gjson.Result, *failure) {
	if failed := x.readKey(ctx); failed != nil {
		return gjson.Result{}, failed
	}
	response, err := x.fetch(ctx, fetch.Request{Method: "GET", URL: address.String(), Header: x.header(), Credentials: x.config.Credentials})
	var body []byte
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxListPage+1))
	}
	switch {
	case response != nil && response.Status > 299:
		return gjson.Result{}, x.refusal(response.Status, response.Header, string(body))
	case err != nil && ctx.Err() != nil:
		return gjson.Result{}, fail(llm.KindTimeout, x.base.Host+" did not list its models in time.", "Try again, or give the model's id yourself.")
	case err != nil:
		return gjson.Result{}, x.unreachable()
	case len(body) > maxListPage:
		return gjson.Result{}, fail(llm.KindTooLarge, "The list of models at "+x.base.Host+" passed the limit of 16 MiB.", "Give the model's id yourself.")
	}
	return parseJSON(string(body)), nil
}
