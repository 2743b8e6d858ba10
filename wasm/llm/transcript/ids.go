package transcript

import (
	"hash/fnv"
	"strconv"
)

const alphanumerics = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// CallIDs is the set of call ids that a conversation has used.
type CallIDs map[string]bool

// Claim returns id, or a new one if it is empty or taken.
func (ids CallIDs) Claim(id string) string {
	if id == "" || ids[id] {
		return ids.derive(id)
	}
	ids[id] = true
	return id
}

// derive makes nine alphanumerics, the one form that every vendor accepts. They
// depend only on what came before, so every request gets the same ones.
func (ids CallIDs) derive(from string) string {
	for salt := len(ids); ; salt++ {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(strconv.Itoa(salt) + ":" + from))
		sum := hash.Sum64()
		var letters [9]byte
		for i := range letters {
			letters[i] = alphanumerics[sum%uint64(len(alphanumerics))]
			sum /= uint64(len(alphanumerics))
		}
		if id := string(letters[:]); !ids[id] {
			ids[id] = true
			return id
		}
	}
}
