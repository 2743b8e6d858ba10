// Package records declares the transactional key-value store and the locks
// that durable state rests on. In a browser they are IndexedDB and Web Locks.
package records

import (
	"bytes"
	"context"
	"errors"
)

var (
	// ErrConflict reports that an Expect in a commit did not hold.
	ErrConflict = errors.New("the record was changed by another writer")
	// ErrHeld reports that TryLock found the lock taken.
	ErrHeld = errors.New("the lock is held by another writer")
)

// Record is one key with its value.
type Record struct {
	Key   string
	Value []byte
}

// Store keeps records. It is shared by every tab of an origin.
type Store interface {
	// Get returns nil, and no error, for a key that is absent.
	Get(ctx context.Context, key string) ([]byte, error)
	// Scan returns the records whose key starts with prefix, in key order.
	Scan(ctx context.Context, prefix string) ([]Record, error)
	// Commit applies every operation, in order, or none.
	Commit(ctx context.Context, ops ...Op) error
}

// Size is the bytes of the keys and values under some prefixes.
func Size(ctx context.Context, store Store, prefixes ...string) (size int64, err error) {
	for _, prefix := range prefixes {
		found, err := store.Scan(ctx, prefix)
		if err != nil {
			return 0, err
		}
		for _, record := range found {
			size += int64(len(record.Key) + len(record.Value))
		}
	}
	return size, nil
}

// Locks gives named exclusive locks that end with the tab that holds them.
type Locks interface {
	// Lock waits for the lock.
	Lock(ctx context.Context, name string) (unlock func(), err error)
	// TryLock returns ErrHeld instead of waiting.
	TryLock(ctx context.Context, name string) (unlock func(), err error)
}

// OpKind says what an Op does.
type OpKind int

// The kinds of Op.
const (
	OpPut OpKind = iota
	OpDelete
	OpDeletePrefix
	OpExpect
)

// Op is one step of a commit.
type Op struct {
	Kind  OpKind
	Key   string
	Value []byte
}

// Put stores value under key.
func Put(key string, value []byte) Op { return Op{Kind: OpPut, Key: key, Value: value} }

// Delete removes key.
func Delete(key string) Op { return Op{Kind: OpDelete, Key: key} }

// DeletePrefix removes every key that starts with prefix.
func DeletePrefix(prefix string) Op { return Op{Kind: OpDeletePrefix, Key: prefix} }

// Expect fails the commit with ErrConflict unless key holds value. A nil value
// expects the key to be absent.
func Expect(key string, value []byte) Op { return Op{Kind: OpExpect, Key: key, Value: value} }

// Holds reports whether an Expect accepts the stored value, which is nil for
// an absent key. An empty value is not an absent one.
func (op Op) Holds(stored []byte) bool {
	return (stored == nil) == (op.Value == nil) && bytes.Equal(stored, op.Value)
}
