package text_test

import (
	"bytes"
	"testing"

	"tabkeel/vfs/text"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"\ufeffé\r\n", "\xff\xfea\x00=\xd8B\xde", "\xfe\xff\x00a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		decoded, format, err := text.Decode(data)
		if err != nil {
			return
		}
		if again, err := format.Encode(decoded); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("it is saved as %q, %v", again, err)
		}
	})
}
