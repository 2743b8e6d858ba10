package records_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tabkeel/vfs/records"
	"tabkeel/vfs/records/recordstest"
)

// logged notes the keys of each commit that succeeds.
type logged struct {
	records.Store
	commits chan string
}

func (l logged) Commit(ctx context.Context, ops ...records.Op) error {
	err := l.Store.Commit(ctx, ops...)
	if err == nil {
		var keys strings.Builder
		for _, op := range ops {
			keys.WriteString(op.Key)
		}
		l.commits <- keys.String()
	}
	return err
}

func TestBatchingIsAStore(t *testing.T) {
	recordstest.Store(t, func(*testing.T) records.Store { return &records.Batching{Store: records.NewMemory()} })
}

func TestADeleteTakesAWaitingWriteWithIt(t *testing.T) {
	batching := &records.Batching{Store: records.NewMemory()}
	batching.PutSoon("a/1", nil)
	err := batching.Commit(t.Context(), records.DeletePrefix("a/"))
	batching.Flush()
	if left, _ := batching.Scan(t.Context(), ""); err != nil || len(left) > 0 {
		t.Errorf("%q is left, %v", left, err)
	}
}

// cramped has no room for the key "large".
type cramped struct{ records.Store }

func (c cramped) Commit(ctx context.Context, ops ...records.Op) error {
	if slices.ContainsFunc(ops, func(op records.Op) bool { return op.Key == "large" }) {
		return errors.New("full")
	}
	return c.Store.Commit(ctx, ops...)
}

func TestAWaitingWriteThatDoesNotFitFailsNoOther(t *testing.T) {
	batching := &records.Batching{Store: cramped{records.NewMemory()}}
	batching.PutSoon("large", nil)
	err := batching.Commit(t.Context(), records.Put("small", []byte("1")))
	if stored, _ := batching.Get(t.Context(), "small"); err != nil || string(stored) != "1" {
		t.Errorf("stored %q, %v", stored, err)
	}
}

func TestAWaitingWriteIsStoredOnce(t *testing.T) {
	for name, test := range map[string]struct {
		then func(*testing.T, *records.Batching)
		want string
	}{
		"with the next commit": {func(t *testing.T, b *records.Batching) {
			if err := b.Commit(t.Context(), records.Put("c", nil)); err != nil {
				t.Error(err)
			}
		}, "cab"},
		"alone if that commit fails": {func(t *testing.T, b *records.Batching) {
			if err := b.Commit(t.Context(), records.Expect("c", []byte("x"))); !errors.Is(err, records.ErrConflict) {
				t.Error(err)
			}
		}, "ab"},
		"by Flush":    {func(_ *testing.T, b *records.Batching) { b.Flush() }, "ab"},
		"after 10 ms": {func(*testing.T, *records.Batching) { time.Sleep(10 * time.Millisecond); synctest.Wait() }, "ab"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				store := logged{records.NewMemory(), make(chan string, 9)}
				batching := &records.Batching{Store: store}
				batching.PutSoon("a", nil)
				batching.PutSoon("b", nil)
				test.then(t, batching)
				if len(store.commits) != 1 {
					t.Fatalf("%d commits; want 1", len(store.commits))
				}
				time.Sleep(time.Second)
				if got := <-store.commits; got != test.want || len(store.commits) > 0 {
					t.Errorf("stored %q and %d more; want only %q", got, len(store.commits), test.want)
				}
			})
		})
	}
}
