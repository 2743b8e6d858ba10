package gitindex_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"tabkeel/vfs/gitindex"
)

func FuzzIndex(f *testing.F) {
	hash := bytes.Repeat([]byte{1}, 20)
	seed := gitindex.Encode([]gitindex.Entry{
		gitindex.NewEntry("a/é.txt", gitindex.Regular, hash, 1, time.Unix(1, 0)),
		gitindex.NewEntry("b", gitindex.Link, hash, 2, time.Unix(2, 0)),
	})
	f.Add(seed)
	f.Add(bytes.Replace(seed, []byte("DIRC\x00\x00\x00\x02"), []byte("DIRC\x00\x00\x00\x04"), 1))
	f.Add(slices.Concat(seed[:len(seed)-20], []byte("link\x00\x00\x00\x2c"), hash, make([]byte, 24), hash))
	shared := func(string) ([]byte, error) { return seed, nil }
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := gitindex.Parse(data, 20, shared)
		if err != nil {
			return
		}
		encoded := gitindex.Encode(parsed.Entries)
		again, err := gitindex.Parse(encoded, 20, shared)
		if err != nil || !gitindex.Intact(encoded) || !slices.EqualFunc(parsed.Entries, again.Entries, func(a, b gitindex.Entry) bool {
			return a.Name == b.Name && a.Mode() == b.Mode() && bytes.Equal(a.Hash(), b.Hash()) && a.Stage() == b.Stage() &&
				a.Assumed() == b.Assumed() && a.SkipWorktree() == b.SkipWorktree() && a.Modified().Equal(b.Modified())
		}) {
			t.Fatalf("%v reads back as %v, %v", parsed, again, err)
		}
	})
}
