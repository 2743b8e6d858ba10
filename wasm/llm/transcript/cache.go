package transcript

import (
	"slices"
	"sync"

	"tabkeel/wasm/llm"
)

// Cache keeps the encoded turns of the latest request, so that a long run
// encodes each message once. It is safe for concurrent use.
type Cache struct {
	encode  func(Turn) ([]byte, error)
	mutex   sync.Mutex
	entries map[cacheKey]cacheEntry
}

type cacheKey struct {
	id   string
	role llm.Role
}

type cacheEntry struct {
	turn    Turn
	encoded []byte
}

// NewCache caches encode, whose result must depend on the turn alone.
func NewCache(encode func(Turn) ([]byte, error)) *Cache { return &Cache{encode: encode} }

// Encode returns the bytes of each turn. The caller must not change them.
func (c *Cache) Encode(turns []Turn) ([][]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entries := make(map[cacheKey]cacheEntry, len(turns))
	encoded := make([][]byte, len(turns))
	for i, turn := range turns {
		key := cacheKey{turn.ID, turn.Role}
		entry, found := c.entries[key]
		if !found || !entry.turn.equal(turn) {
			data, err := c.encode(turn.withValidArguments())
			if err != nil {
				return nil, err
			}
			entry = cacheEntry{turn, data}
		}
		entries[key], encoded[i] = entry, entry.encoded
	}
	c.entries = entries
	return encoded, nil
}

// equal is cheap for an unchanged turn, whose strings share their memory.
func (t Turn) equal(other Turn) bool {
	return slices.Equal(t.Content, other.Content) && slices.EqualFunc(t.Results, other.Results, func(a, b Result) bool {
		return a.CallID == b.CallID && a.Tool == b.Tool && a.IsError == b.IsError && slices.Equal(a.Content, b.Content)
	})
}
