package tools

import "math/rand/v2"

// NewID returns 16 letters and digits, for a message, a call or a conversation. The generator is
// ChaCha8 under the system's seed, so ids do not collide, and crypto/rand stays out of the core.
func NewID() string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	id := make([]byte, 16)
	for i := range id {
		id[i] = alphabet[rand.N(len(alphabet))] //nolint:gosec // An id is no secret.
	}
	return string(id)
}
