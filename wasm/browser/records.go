//go:build js && wasm

package browser

import (
	"cmp"
	"context"
	"fmt"
	"syscall/js"

	"tabkeel/vfs/records"
)

// Records is a records.Store on IndexedDB. Keys are stored as bytes, because
// IndexedDB orders strings by UTF-16 units and Go does not.
type Records struct{ db js.Value }

// OpenRecords opens or creates the named database.
func OpenRecords(ctx context.Context, database string) (*Records, error) {
	db, err := openDatabase(ctx, database, openLimit)
	if err != nil {
		return nil, err
	}
	return &Records{db}, nil
}

// Close ends the connection once its transactions have.
func (r *Records) Close() { r.db.Call("close") }

// Get implements records.Store.
func (r *Records) Get(ctx context.Context, key string) ([]byte, error) {
	var request js.Value
	err := transact(ctx, r.db, recordStore, "readonly", func(store js.Value) error {
		request = store.Call("get", storedKey(key))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return storedValue(request), nil
}

// Scan implements records.Store.
func (r *Records) Scan(ctx context.Context, prefix string) ([]records.Record, error) {
	keys, values, err := readAll(ctx, r.db, recordStore, prefixRange(prefix))
	if err != nil {
		return nil, err
	}
	found := make([]records.Record, keys.Length())
	for i := range found {
		found[i] = records.Record{Key: string(Bytes(keys.Index(i))), Value: Bytes(values.Index(i))}
	}
	return found, nil
}

// Commit implements records.Store.
func (r *Records) Commit(ctx context.Context, ops ...records.Op) error {
	var conflict error
	// Requests succeed in order, so one listener can check every Expect in turn.
	var expected []records.Op
	var listener js.Func
	check := func(request js.Value, _ []js.Value) any {
		op := expected[0]
		expected = expected[1:]
		if !op.Holds(storedValue(request)) {
			conflict = fmt.Errorf("%s: %w", op.Key, records.ErrConflict)
			request.Get("transaction").Call("abort")
		}
		return nil
	}
	defer func() { listener.Release() }()
	var added js.Value
	err := transact(ctx, r.db, recordStore, "readwrite", func(store js.Value) (err error) {
		rest := ops
		if createsKey(ops) {
			// add checks that the key is absent without a trip back to this thread.
			added, err = try(store, "add", Uint8Array(ops[1].Value), storedKey(ops[1].Key))
			rest = ops[2:]
		}
		for ; len(rest) > 0 && err == nil; rest = rest[1:] {
			switch op := rest[0]; op.Kind {
			case records.OpPut:
				_, err = try(store, "put", Uint8Array(op.Value), storedKey(op.Key))
			case records.OpDelete:
				_, err = try(store, "delete", storedKey(op.Key))
			case records.OpDeletePrefix:
				_, err = try(store, "delete", prefixRange(op.Key))
			case records.OpExpect:
				if expected = append(expected, op); len(expected) == 1 {
					listener = js.FuncOf(check)
				}
				store.Call("get", storedKey(op.Key)).Set("onsuccess", listener)
			}
		}
		if err == nil && len(expected) == 0 {
			store.Get("transaction").Call("commit")
		}
		return err
	})
	if err != nil && failedWith(added, "ConstraintError") {
		return fmt.Errorf("%s: %w", ops[0].Key, records.ErrConflict)
	}
	return cmp.Or(conflict, err)
}

// createsKey reports whether ops begin by storing a key that must be absent.
func createsKey(ops []records.Op) bool {
	return len(ops) > 1 && ops[0].Kind == records.OpExpect && ops[0].Value == nil && ops[1].Kind == records.OpPut && ops[1].Key == ops[0].Key
}

func failedWith(request js.Value, name string) bool {
	if !request.Truthy() || request.Get("readyState").String() != "done" {
		return false
	}
	failure := request.Get("error")
	return failure.Truthy() && failure.Get("name").String() == name
}

func storedKey(key string) js.Value { return Uint8Array([]byte(key)) }

func storedValue(request js.Value) []byte {
	if result := request.Get("result"); !result.IsUndefined() {
		return Bytes(result)
	}
	return nil
}

// prefixRange ends at a byte that UTF-8 never uses.
func prefixRange(prefix string) js.Value {
	return Self().Get("IDBKeyRange").Call("bound", storedKey(prefix), storedKey(prefix+"\xff"))
}
