//go:build js && wasm

package browser

import (
	"bytes"
	"crypto/sha256"
	"testing"
)

func TestTheBrowsersHashIsTheOneThatIsStored(t *testing.T) {
	for _, size := range []int{0, 10, 1 << 20} {
		if data := bytes.Repeat([]byte("é"), size); SHA256(data) != sha256.Sum256(data) {
			t.Errorf("the hash of %d bytes differs", len(data))
		}
	}
}
