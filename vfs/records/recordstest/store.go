// Package recordstest has a Store and Locks for tests, and checks that any keeps their contract.
package recordstest

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"

	"tabkeel/vfs/records"
)

// Store runs the conformance suite. open returns an empty store.
func Store(t *testing.T, open func(*testing.T) records.Store) {
	for name, test := range map[string]func(*testing.T, records.Store){
		"values":            values,
		"prefixes":          prefixes,
		"order":             order,
		"all or nothing":    allOrNothing,
		"racing writers":    racingWriters,
		"cancelled commits": cancelledCommit,
	} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func values(t *testing.T, s records.Store) {
	binary := []byte{0, 0xff, 0xc3, '\n'}
	commit(t, s)
	commit(t, s, records.Put("binary", binary), records.Put("empty", nil), records.Delete("absent"))
	binary[0] = 1 // the store has its own copy
	want(t, s, "binary", []byte{0, 0xff, 0xc3, '\n'})
	want(t, s, "empty", []byte{})
	want(t, s, "absent", nil)
	commit(t, s, records.Expect("empty", []byte{}), records.Expect("absent", nil))
	conflict(t, s, records.Expect("empty", nil))
	conflict(t, s, records.Expect("absent", []byte{}))
}

func prefixes(t *testing.T, s records.Store) {
	// U+FFFF sorts before an emoji in UTF-8 and after it in UTF-16.
	under := []string{"a/", "a/B", "a/a", "a/ż", "a/\uffff", "a/\uffffz", "a/🙂"}
	for _, key := range append([]string{"a0", "a"}, under...) {
		commit(t, s, records.Put(key, []byte(key)))
	}
	scan := func(prefix string, keys ...string) {
		t.Helper()
		found, err := s.Scan(t.Context(), prefix)
		same := func(r records.Record, key string) bool { return r.Key == key && string(r.Value) == key }
		if err != nil || !slices.EqualFunc(found, keys, same) {
			t.Fatalf("Scan(%q) = %q, %v; want %q", prefix, found, err, keys)
		}
	}
	scan("a/", under...)
	scan("a/\uffff", "a/\uffff", "a/\uffffz")
	scan("b")
	commit(t, s, records.DeletePrefix("a/"))
	scan("", "a", "a0")
	commit(t, s, records.DeletePrefix(""))
	scan("")
}

func order(t *testing.T, s records.Store) {
	commit(t, s,
		records.Expect("k/1", nil), records.Put("k/1", []byte("a")), records.Expect("k/1", []byte("a")),
		records.DeletePrefix("k/"), records.Expect("k/1", nil), records.Put("k/2", []byte("b")))
	want(t, s, "k/1", nil)
	want(t, s, "k/2", []byte("b"))
}

func allOrNothing(t *testing.T, s records.Store) {
	commit(t, s, records.Put("kept", []byte("1")))
	conflict(t, s, records.Put("before", nil), records.Delete("kept"),
		records.Expect("other", []byte("x")), records.Expect("other", []byte("y")), records.Put("after", nil))
	conflict(t, s, records.Expect("kept", nil), records.Put("kept", []byte("2")), records.Put("after", nil))
	want(t, s, "kept", []byte("1"))
	want(t, s, "before", nil)
	want(t, s, "after", nil)
}

func racingWriters(t *testing.T, s records.Store) {
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			err := records.ErrConflict
			for errors.Is(err, records.ErrConflict) {
				var old []byte
				if old, err = s.Get(t.Context(), "n"); err == nil {
					n, _ := strconv.Atoi(string(old))
					err = s.Commit(t.Context(), records.Expect("n", old), records.Put("n", []byte(strconv.Itoa(n+1))))
				}
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	want(t, s, "n", []byte("8"))
}

func cancelledCommit(t *testing.T, s records.Store) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Commit(ctx, records.Put("k", nil)); !errors.Is(err, context.Canceled) {
		t.Fatalf("Commit = %v; want it cancelled", err)
	}
	want(t, s, "k", nil)
}

func commit(t *testing.T, s records.Store, ops ...records.Op) {
	t.Helper()
	if err := s.Commit(t.Context(), ops...); err != nil {
		t.Fatal(err)
	}
}

func conflict(t *testing.T, s records.Store, ops ...records.Op) {
	t.Helper()
	if err := s.Commit(t.Context(), ops...); !errors.Is(err, records.ErrConflict) {
		t.Fatalf("Commit = %v; want ErrConflict", err)
	}
}

func want(t *testing.T, s records.Store, key string, value []byte) {
	t.Helper()
	got, err := s.Get(t.Context(), key)
	if err != nil || !bytes.Equal(got, value) || (got == nil) != (value == nil) {
		t.Fatalf("Get(%q) = %#v, %v; want %#v", key, got, err, value)
	}
}
