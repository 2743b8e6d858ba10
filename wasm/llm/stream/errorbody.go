package stream

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

func parseJSON(text string) gjson.Result {
	if !json.Valid([]byte(text)) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// errorObject is the JSON of an error, which Google wraps in an array.
func errorObject(body string) gjson.Result {
	root := parseJSON(body)
	if root.IsArray() {
		return root.Get("0")
	}
	return root
}

func reportsError(body string) bool { return errorObject(body).Get("error").Type != gjson.Null }

func vendorMessage(body string) string {
	root := errorObject(body)
	for _, path := range []string{"error.metadata.raw", "error.message", "error", "message", "detail"} {
		if said := root.Get(path); said.Type == gjson.String && said.Str != "" {
			return said.Str
		}
	}
	return body
}

// statusInside gives the status that an error inside a stream stands for.
func statusInside(body string) int {
	root := errorObject(body)
	for _, path := range []string{"error.code", "error.status_code", "code"} {
		if code := root.Get(path).Int(); code >= 400 && code <= 599 {
			return int(code)
		}
	}
	switch root.Get("error.type").Str {
	case "invalid_request_error":
		return 400
	case "authentication_error":
		return 401
	case "billing_error":
		return 402
	case "permission_error":
		return 403
	case "not_found_error":
		return 404
	}
	return 500
}
