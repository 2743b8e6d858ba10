package page

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

// outcome turns executeTool's answer into a result or a failure with a next step.
func outcome(name string, reads bool, answer gjson.Result) (json.RawMessage, error) {
	if answer.Get("gone").Bool() {
		return nil, tools.Fail(tools.NotFound, "The page has removed or changed "+name+", so it did not run.", "Look at the tools that you have now, and call one of those.")
	}
	if thrown := answer.Get("error"); thrown.Exists() {
		failure := failureOf(thrown)
		failure.Retryable = failure.Retryable && reads
		return nil, failure
	}
	result := answer.Get("result")
	// Most dialects turn an object into JSON text.
	if gjson.Parse(result.Str).Type == gjson.JSON && json.Valid([]byte(result.Str)) {
		return json.RawMessage(result.Str), nil
	}
	return json.RawMessage(cmp.Or(result.Raw, "null")), nil
}

const maxMessage = 4 << 10

func failureOf(thrown gjson.Result) *tools.Error {
	message, hint := cmp.Or(thrown.Get("message").String(), "The page's tool failed and gave no reason."), thrown.Get("hint").Str
	message = cut(strings.TrimSuffix(message, " "+hint), maxMessage)
	code := tools.Code(thrown.Get("code").Str)
	if nextStep(code) == "" {
		code = codeOf(thrown.Get("name").Str)
	}
	return tools.Fail(code, message, cut(cmp.Or(hint, nextStep(code)), maxMessage))
}

// codeOf reads an exception's name. A TypeError is as often a bug or a failed fetch as a bad argument.
func codeOf(exception string) tools.Code {
	switch exception {
	case "ValidationError", "ZodError", "RangeError", "DataError":
		return tools.InvalidArguments
	case "NotFoundError":
		return tools.NotFound
	case "NotAllowedError", "SecurityError":
		return tools.Denied
	case "InvalidStateError", "ConstraintError":
		return tools.Conflict
	case "QuotaExceededError":
		return tools.TooLarge
	case "TimeoutError":
		return tools.Timeout
	case "AbortError":
		return tools.Interrupted
	case "NetworkError", "NotSupportedError":
		return tools.Unavailable
	}
	return tools.Failed
}

// nextStep is empty for a code that a page's tool may not give.
func nextStep(code tools.Code) string {
	switch code {
	case tools.InvalidArguments:
		return "Correct the arguments as the message says, and call it again."
	case tools.NotFound:
		return "Look up what exists, and call it again with that."
	case tools.Denied:
		return "Do not try another way to the same thing. Tell the user, who may need to sign in."
	case tools.Conflict:
		return "Read the page's present state before you call it again."
	case tools.TooLarge:
		return "Ask for less at once."
	case tools.Timeout, tools.Interrupted, tools.Unavailable, tools.Failed:
		return "It may have done part of its work. Check that before you call it again, or tell the user."
	default:
		return ""
	}
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "… (cut)"
}
