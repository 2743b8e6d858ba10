package stream

import (
	"context"
	"net/url"
	"slices"
	"sort"
	"strings"

	"tabkeel/wasm/llm"
)

// Hiding anything shorter would garble messages and protect nothing.
const minSecret = 4

// ValidHeaderValue reports whether value is printable ASCII. For other text a
// browser's fetch fails in just the way that it does without a network.
func ValidHeaderValue(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
}

func (x *exchange) readKey(ctx context.Context) *failure {
	if x.config.APIKey == nil {
		return nil
	}
	key, err := x.config.APIKey(ctx)
	if key = strings.TrimSpace(key); key != "" {
		x.lastKey.Store(&key)
	}
	x.key = key
	if err != nil {
		return fail(llm.KindAuth, "The model.apiKey function failed: "+x.quote(err.Error()), "Make it return the key as a string.")
	}
	if !ValidHeaderValue(x.key) {
		return fail(llm.KindAuth, "The API key holds a character that a header cannot: a line break, a curly quote, an ellipsis or an invisible one.",
			"Copy the key again, with nothing around it.")
	}
	return nil
}

func (x *exchange) header() map[string]string {
	header := x.protocol.Header(x.key)
	header["content-type"] = "application/json"
	for name, value := range x.config.Headers {
		header[strings.ToLower(name)] = value
	}
	return header
}

// redact hides whatever may be a credential, since servers echo what they refuse.
func (x *exchange) redact(text string) string {
	secrets := append(x.credentials(), x.key)
	for _, value := range x.config.Headers {
		_, token, _ := strings.Cut(value, " ") // after a scheme such as Bearer
		secrets = append(secrets, value, token)
	}
	for _, values := range x.base.Query() {
		secrets = append(secrets, values...)
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecret })
	for _, secret := range secrets { // as it looks inside a URL or JSON
		secrets = append(secrets, url.QueryEscape(secret), strings.ReplaceAll(secret, "/", `\/`))
	}
	sort.Slice(secrets, func(i, j int) bool { return len(secrets[i]) > len(secrets[j]) })
	return hide(text, secrets)
}

// address is the endpoint without its query, which may hold a key.
func (x *exchange) address() string {
	return x.endpoint.Scheme + "://" + x.endpoint.Host + "/" + strings.TrimPrefix(x.endpoint.Path, "/")
}
