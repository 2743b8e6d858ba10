// Package connect checks a model's settings and picks its wire protocol.
package connect

import (
	"net/url"
	"strconv"
	"strings"

	"tabkeel/wasm/fetch"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/anthropic"
	"tabkeel/wasm/llm/gemini"
	"tabkeel/wasm/llm/openaichat"
	"tabkeel/wasm/llm/presets"
	"tabkeel/wasm/llm/responses"
	"tabkeel/wasm/llm/stream"
)

const baseURLHint = `Give the address up to its version path, such as "https://api.openai.com/v1" or "http://localhost:11434/v1".`

// New returns the model that config describes, without sending anything. Its
// error is an *llm.Error of KindConfig.
func New(config llm.Config, send fetch.Func) (llm.Model, error) {
	client, err := newClient(config, send)
	if err != nil {
		return nil, err
	}
	return client, nil
}

func newClient(config llm.Config, send fetch.Func) (*stream.Client, error) {
	config, err := Resolve(config)
	if err != nil {
		return nil, err
	}
	if config.API == llm.Local {
		return localClient(config, send), nil
	}
	base, err := parseBaseURL(config.BaseURL)
	if err != nil {
		return nil, err
	}
	var protocol stream.Protocol
	switch config.API {
	case "openai-chat":
		preset, _ := presets.For(config)
		protocol = openaichat.New(config, preset.Quirks)
	case "anthropic":
		protocol = anthropic.New(config)
	case "openai-responses":
		protocol = responses.New(config)
	case "gemini":
		protocol = gemini.New(config)
	default:
		return nil, invalid("model.api is "+strconv.Quote(config.API)+", which is not a supported protocol.", `Use "openai-chat", "openai-responses", "anthropic", "gemini" or "local".`)
	}
	if config.ID == "" {
		return nil, invalid("model.id is missing.", "Give the model's name as the server lists it.")
	}
	if config.Headers, err = cleanHeaders(config.Headers); err != nil {
		return nil, err
	}
	return stream.NewClient(config, base, protocol, send), nil
}

// parseBaseURL never quotes the address, which may hold a key.
func parseBaseURL(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); address == "" {
		return nil, invalid("model.baseURL is missing.", baseURLHint)
	}
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		return nil, invalid("model.baseURL is not an http:// or https:// address.", baseURLHint)
	}
	if base.User != nil {
		return nil, invalid("model.baseURL holds a user name or password, which browsers refuse to send.", "Put them in model.headers, or use model.apiKey.")
	}
	for _, endpoint := range []string{"/chat/completions", "/messages", "/responses"} {
		if strings.HasSuffix(strings.TrimRight(base.Path, "/"), endpoint) {
			return nil, invalid("model.baseURL ends in "+endpoint+", but the protocol adds its own path.", "Remove "+endpoint+" from its end.")
		}
	}
	base.Fragment = ""
	return base, nil
}

func cleanHeaders(headers map[string]string) (map[string]string, error) {
	clean := make(map[string]string, len(headers))
	for name, value := range headers {
		if name == "" || !stream.ValidHeaderValue(name) || strings.ContainsAny(name, ` "(),/:;<=>?@[\]{}`) {
			return nil, invalid("model.headers has a name that a header cannot have.", "Use letters, digits and hyphens, with no colon or space.")
		}
		clean[name] = strings.TrimSpace(value)
		if !stream.ValidHeaderValue(clean[name]) {
			return nil, invalid("The value of "+name+" in model.headers holds a character that a header cannot.", "Use printable ASCII on one line.")
		}
	}
	return clean, nil
}

func invalid(message, hint string) error {
	return &llm.Error{Kind: llm.KindConfig, Message: message, Hint: hint}
}
