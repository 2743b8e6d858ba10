package mcp

import (
	"encoding/base64"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// minSecret keeps a value such as "1" from being blanked wherever it stands.
const minSecret = 6

// secrets are what a server might echo of the configured headers and query.
type secrets struct {
	// all are hidden in errors.
	all []string
	// credentials are hidden in results too, where a tenant's name or a language has to stay.
	credentials []string
}

func secretsOf(headers map[string]string, query url.Values) secrets {
	var found secrets
	add := func(name, value string) {
		value = value[strings.LastIndexByte(value, ' ')+1:] // after a scheme such as Bearer
		if len(value) < minSecret {
			return
		}
		escaped := quote(value)
		forms := []string{value, escaped[1 : len(escaped)-1], url.QueryEscape(value), strings.ReplaceAll(value, "/", `\/`)}
		found.all = append(found.all, forms...)
		for _, word := range []string{"auth", "key", "token", "secret", "pass"} {
			if strings.Contains(strings.ToLower(name), word) {
				found.credentials = append(found.credentials, forms...)
				break
			}
		}
	}
	for name, value := range headers {
		add(name, value)
	}
	for name, values := range query {
		for _, value := range values {
			add(name, value)
		}
	}
	return found
}

func hide(text string, secrets []string) string {
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	return text
}

// mirror adds a header for each argument that the schema marks with x-mcp-header.
func mirror(headers map[string]string, schema, args gjson.Result) {
	if !args.IsObject() {
		return
	}
	values := args.Map()
	for name, property := range schema.Get("properties").Map() {
		value := values[name]
		if value.Type == gjson.JSON {
			mirror(headers, property, value)
		} else if header := property.Get("x-mcp-header").Str; isToken(header) && value.Type != gjson.Null {
			headers["mcp-param-"+strings.ToLower(header)] = value.String()
		}
	}
}

// headerValue wraps a value that HTTP would refuse or alter.
func headerValue(value string) string {
	if value != "" && isPrintable(value) && strings.TrimSpace(value) == value && !strings.HasPrefix(value, "=?base64?") {
		return value
	}
	return "=?base64?" + base64.StdEncoding.EncodeToString([]byte(value)) + "?="
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func isToken(name string) bool {
	return name != "" && isPrintable(name) && !strings.ContainsAny(name, ` "(),/:;<=>?@[\]{}`)
}
