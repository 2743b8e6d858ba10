package stream

import (
	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/transcript"
)

// encode writes the request for a reply, or for the rest of a paused one.
func (c *Client) encode(request llm.Request, reply *Reply) ([]byte, error) {
	turns := transcript.Prepare(request.Messages, c.config.API, c.config.ID)
	for _, turn := range turns {
		for j, block := range turn.Content {
			if block.Signature == "" {
				continue
			}
			if _, refused := c.refused.Load(block.Signature); refused {
				turn.Content[j].Signature = ""
			}
		}
	}
	encoded, err := c.cache.Encode(turns)
	if err != nil {
		return nil, err
	}
	return c.protocol.EncodeRequest(Request{request, turns, encoded, reply.Pause, reply.message().Content})
}

// refuseSignatures leaves the signatures so far out of later requests, and reports
// whether that changes anything. A signature is bound to the account, and to the
// prompt and tools before it, so a change of key or mode would otherwise end the
// conversation for good.
func (c *Client) refuseSignatures(messages []llm.Message) (changed bool) {
	for _, message := range messages {
		for _, block := range message.Content {
			if block.Signature != "" {
				_, known := c.refused.LoadOrStore(block.Signature, true)
				changed = changed || !known
			}
		}
	}
	return changed
}

// blamesSignature takes the text of a refusal, in lower case.
func blamesSignature(text string) bool {
	return mentions(text, "thinking") && mentions(text, "signature", "modified", "binding", "prefix") || // Anthropic
		mentions(text, "encrypted content", "invalid_encrypted_content", "required following item", "required 'reasoning' item") || // OpenAI
		mentions(text, "thought signature", "thought_signature") // Gemini
}
