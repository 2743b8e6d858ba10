package recordstest

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"tabkeel/vfs/records"
)

// Memory is a records.Store and Locks that last as long as the process.
type Memory struct {
	mu     sync.Mutex
	values map[string][]byte
	held   map[string]chan struct{} // closed on unlock
}

// NewMemory returns an empty Memory.
func NewMemory() *Memory {
	return &Memory{values: map[string][]byte{}, held: map[string]chan struct{}{}}
}

// Get implements records.Store.
func (m *Memory) Get(ctx context.Context, key string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return bytes.Clone(m.values[key]), nil
}

// Scan implements records.Store.
func (m *Memory) Scan(ctx context.Context, prefix string) ([]records.Record, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var found []records.Record
	for key, value := range m.values {
		if strings.HasPrefix(key, prefix) {
			found = append(found, records.Record{Key: key, Value: bytes.Clone(value)})
		}
	}
	slices.SortFunc(found, func(a, b records.Record) int { return strings.Compare(a.Key, b.Key) })
	return found, nil
}

// Commit implements records.Store.
func (m *Memory) Commit(ctx context.Context, ops ...records.Op) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	next := m.values
	if slices.ContainsFunc(ops, func(op records.Op) bool { return op.Kind == records.OpExpect }) {
		next = maps.Clone(next) // only an Expect can fail halfway
	}
	for _, op := range ops {
		switch op.Kind {
		case records.OpPut:
			next[op.Key] = append([]byte{}, op.Value...)
		case records.OpDelete:
			delete(next, op.Key)
		case records.OpDeletePrefix:
			maps.DeleteFunc(next, func(key string, _ []byte) bool { return strings.HasPrefix(key, op.Key) })
		case records.OpExpect:
			if !op.Holds(next[op.Key]) {
				return fmt.Errorf("%s: %w", op.Key, records.ErrConflict)
			}
		}
	}
	m.values = next
	return nil
}

// Lock implements records.Locks.
func (m *Memory) Lock(ctx context.Context, name string) (func(), error) {
	for ctx.Err() == nil {
		unlock, released := m.take(name)
		if unlock != nil {
			return unlock, nil
		}
		select {
		case <-released:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// TryLock implements records.Locks.
func (m *Memory) TryLock(ctx context.Context, name string) (func(), error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	unlock, _ := m.take(name)
	if unlock == nil {
		return nil, records.ErrHeld
	}
	return unlock, nil
}

// take returns either the lock or a channel that closes when its holder lets go.
func (m *Memory) take(name string) (unlock func(), released <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if holder, ok := m.held[name]; ok {
		return nil, holder
	}
	mine := make(chan struct{})
	m.held[name] = mine
	return sync.OnceFunc(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.held, name)
		close(mine)
	}), nil
}
