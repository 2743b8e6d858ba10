package llmtest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

// sign makes a signature that the server can check later without remembering it.
func sign(values ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", values))
	return base64.StdEncoding.EncodeToString(sum[:24])
}

// canonical is a value as a vendor's cache sees it: the order of keys and the
// places of cache controls do not count.
func canonical(value gjson.Result) string {
	var strip func(any)
	strip = func(node any) {
		switch node := node.(type) {
		case map[string]any:
			delete(node, "cache_control")
			strip(node["content"])
		case []any:
			for _, item := range node {
				strip(item)
			}
		}
	}
	tree := value.Value()
	strip(tree)
	text, _ := json.Marshal(tree) // it came from JSON
	return string(text)
}

// signThinking binds Anthropic's thinking to the model, the tools, the system
// prompt and the first count messages.
func (r Request) signThinking(count int, thinking string) string {
	values := []string{r.Model, canonical(r.Get("tools")), canonical(r.Get("system")), thinking}
	for _, message := range r.Messages()[:count] {
		values = append(values, canonical(message))
	}
	return sign(values...)
}

// checkSignatures gives the vendor's words for the first signature that this
// model did not make, or made after another prefix.
func (r Request) checkSignatures() string {
	if r.Get("thinking.block_binding.prefix_mismatch_behavior").Str == "drop_block" {
		return ""
	}
	for i, message := range r.Messages() {
		for j, block := range parts(message.Get("content")) {
			if r.API == Anthropic && isThinking(block) && block.Get("signature").Str+block.Get("data").Str != r.signThinking(i, block.Get("thinking").Str) {
				return fmt.Sprintf("messages.%d.content.%d: Invalid `signature` in `thinking` block", i, j)
			}
		}
		if sealed := message.Get("encrypted_content"); sealed.Exists() && sealed.Str != sign(r.API, r.Model, message.Get("id").Str) {
			return "The encrypted content for item " + message.Get("id").Str + " could not be verified."
		}
		for _, signature := range message.Get("parts.#.thoughtSignature").Array() {
			if signature.Str != unsigned && signature.Str != sign(r.API, r.Model) {
				return "Corrupted thought signature."
			}
		}
	}
	return ""
}
