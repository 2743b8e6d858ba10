package commit

import (
	"bytes"
	"maps"
	"testing"
	"time"
)

func FuzzIndex(f *testing.F) {
	seed := index{}
	seed.set("a/é.txt", version{}, 1, time.Unix(1, 0))
	seed.set("b", version{}, 2, time.Unix(2, 0))
	f.Add(seed.encode())
	f.Add(bytes.Replace(seed.encode(), []byte("DIRC\x00\x00\x00\x02"), []byte("DIRC\x00\x00\x00\x04"), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := parseIndex(data)
		if err != nil {
			return
		}
		if again, err := parseIndex(parsed.encode()); err != nil || !maps.EqualFunc(parsed, again, bytes.Equal) {
			t.Fatalf("%q reads back as %q, %v", parsed, again, err)
		}
	})
}
