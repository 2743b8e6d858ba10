package transcript

import (
	"slices"

	"tabkeel/wasm/llm"
)

// History keeps a conversation's turns and their bytes from one request to the
// next, so that a long run prepares and encodes each message once.
type History struct {
	API, Model string
	// EncodeTurn's result must depend on the turn alone.
	EncodeTurn func(Turn) ([]byte, error)
	// Refused holds signatures to leave out. One that is added does not reach the turns so far.
	Refused map[string]bool

	seen     []llm.Message
	prepared *preparation
	encoded  [][]byte
}

// Encode returns the turns of messages and the bytes of each. They are valid
// until the next call, and the caller must not change them.
func (h *History) Encode(messages []llm.Message) ([]Turn, [][]byte, error) {
	if h.prepared == nil || !slices.EqualFunc(h.seen, messages[:min(len(h.seen), len(messages))], same) {
		h.seen, h.encoded, h.prepared = nil, nil, newPreparation(h.API, h.Model)
	}
	for _, message := range messages[len(h.seen):] {
		// A message may add to the last turn, but to no earlier one.
		if last := len(h.prepared.turns) - 1; message.Role != llm.Assistant && last >= 0 {
			h.encoded = h.encoded[:min(last, len(h.encoded))]
		}
		h.prepared.add(message)
		h.seen = append(h.seen, message)
	}
	for _, turn := range h.prepared.turns[len(h.encoded):] {
		for i, block := range turn.Content {
			if h.Refused[block.Signature] {
				turn.Content[i].Signature = ""
			}
		}
		data, err := h.EncodeTurn(turn.withValidArguments())
		if err != nil {
			return nil, nil, err
		}
		h.encoded = append(h.encoded, data)
	}
	return h.prepared.turns, slices.Clip(h.encoded), nil
}

// same compares all that a turn is made from. It is cheap for an unchanged
// message, whose content is the same memory.
func same(a, b llm.Message) bool {
	shared := len(a.Content) == len(b.Content) && (len(a.Content) == 0 || &a.Content[0] == &b.Content[0])
	return (shared || slices.Equal(a.Content, b.Content)) && a.ID == b.ID && a.Role == b.Role && a.Stop == b.Stop &&
		a.API == b.API && a.Model == b.Model && a.CallID == b.CallID && a.IsError == b.IsError
}
