package llmtest

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/wasm/fetch"
)

// Request is a request that the server got.
type Request struct {
	fetch.Request
	Target
	// Refused is the server's message if it refused a signature. Such a request
	// takes no reply from the script.
	Refused string
}

// Get reads the body at a gjson path.
func (r Request) Get(path string) gjson.Result { return gjson.GetBytes(r.Body, path) }

// Contains reports whether the body's JSON holds text.
func (r Request) Contains(text string) bool { return strings.Contains(string(r.Body), text) }

// Tokens is the size of the request for this server: a token for four bytes.
func (r Request) Tokens() int { return len(r.Body) / 4 }

// System gives the system prompt in the protocol's own form.
func (r Request) System() gjson.Result {
	return r.Get(map[string]string{
		Chat: `messages.#(role=="system").content`, Responses: "instructions", Anthropic: "system", Gemini: "systemInstruction",
	}[r.API])
}

// Messages gives the history in the protocol's own form, without the system prompt.
func (r Request) Messages() []gjson.Result {
	return r.Get(map[string]string{
		Chat: `messages.#(role!="system")#`, Responses: "input", Anthropic: "messages", Gemini: "contents",
	}[r.API]).Array()
}

// Extends reports where r fails to repeat an earlier request's tools, system prompt
// and messages byte for byte, which a vendor's cache needs.
func (r Request) Extends(earlier Request) error {
	for name, pair := range map[string][2]gjson.Result{
		"the tools": {earlier.Get("tools"), r.Get("tools")}, "the system prompt": {earlier.System(), r.System()},
	} {
		if pair[0].Raw != pair[1].Raw {
			return fmt.Errorf("%s changed from\n%s\nto\n%s", name, pair[0].Raw, pair[1].Raw)
		}
	}
	before, now := earlier.Messages(), r.Messages()
	if len(now) < len(before) {
		return fmt.Errorf("%d messages became %d", len(before), len(now))
	}
	for i, message := range before {
		if message.Raw != now[i].Raw {
			return fmt.Errorf("message %d changed from\n%s\nto\n%s", i, message.Raw, now[i].Raw)
		}
	}
	return nil
}
