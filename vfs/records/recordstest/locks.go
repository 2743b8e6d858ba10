package recordstest

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"tabkeel/vfs/records"
)

// Locks runs the conformance suite.
func Locks(t *testing.T, locks records.Locks) {
	take := func(t *testing.T, lock func(context.Context, string) (func(), error), name string) func() {
		t.Helper()
		unlock, err := lock(t.Context(), name)
		if err != nil {
			t.Fatalf("lock %q: %v", name, err)
		}
		return unlock
	}
	t.Run("one holder a name", func(t *testing.T) {
		first := take(t, locks.Lock, "-a")
		take(t, locks.TryLock, "b")()
		first()
		defer take(t, locks.TryLock, "-a")()
		first() // a second unlock must not free the next holder's lock
		if _, err := locks.TryLock(t.Context(), "-a"); !errors.Is(err, records.ErrHeld) {
			t.Fatalf("TryLock = %v; want ErrHeld", err)
		}
	})
	t.Run("a waiter that gives up leaves the lock free", func(t *testing.T) {
		unlock := take(t, locks.Lock, "c")
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := locks.Lock(ctx, "c"); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("Lock = %v; want the deadline", err)
		}
		unlock()
		take(t, locks.TryLock, "c")()
	})
	t.Run("holders take turns", func(t *testing.T) {
		var holders sync.WaitGroup
		count := 0
		for range 8 {
			holders.Go(func() {
				unlock, err := locks.Lock(t.Context(), "d")
				if err != nil {
					t.Error(err)
					return
				}
				defer unlock()
				seen := count
				time.Sleep(time.Millisecond) // lets any other holder in
				count = seen + 1
			})
		}
		holders.Wait()
		if count != 8 {
			t.Fatalf("count = %d; want 8", count)
		}
	})
}
