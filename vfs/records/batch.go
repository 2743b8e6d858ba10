package records

import (
	"context"
	"slices"
	"sync"
	"time"
)

// batchWait is how long a write waits for a commit to join.
const batchWait = 10 * time.Millisecond

// Batching is a Store in which a write can join the next commit. In a browser a
// transaction costs more than all that is in it.
type Batching struct {
	Store
	// OnLoss, if set, is told how many waiting writes could not be stored. It must not use the store.
	OnLoss func(writes int, err error)

	// mu is held until the waiting writes are stored, so that Flush can wait for them.
	mu      sync.Mutex
	waiting []Op
	timer   *time.Timer
}

// PutSoon stores a value with the next commit, or alone after 10 ms. OnLoss hears if that fails.
func (b *Batching) PutSoon(key string, value []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting = append(b.waiting, Put(key, value)); b.timer == nil {
		b.timer = time.AfterFunc(batchWait, b.Flush)
	}
}

// Flush returns once no earlier PutSoon is waiting.
func (b *Batching) Flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.storeAlone(b.take())
}

// Commit implements Store.
func (b *Batching) Commit(ctx context.Context, ops ...Op) error {
	if slices.ContainsFunc(ops, func(op Op) bool { return op.Kind == OpDeletePrefix }) {
		b.Flush() // A write that joined would outlive the delete.
	}
	b.mu.Lock()
	waiting := b.take()
	if len(waiting) == 0 {
		b.mu.Unlock()
		return b.Store.Commit(ctx, ops...)
	}
	defer b.mu.Unlock()
	if b.Store.Commit(ctx, append(slices.Clip(ops), waiting...)...) == nil {
		return nil
	}
	// Either may succeed alone, as when only one fits.
	defer b.storeAlone(waiting)
	return b.Store.Commit(ctx, ops...)
}

func (b *Batching) take() []Op {
	if b.timer != nil {
		b.timer.Stop()
	}
	waiting := b.waiting
	b.waiting, b.timer = nil, nil
	return waiting
}

func (b *Batching) storeAlone(ops []Op) {
	if len(ops) == 0 {
		return
	}
	if err := b.Store.Commit(context.Background(), ops...); err != nil && b.OnLoss != nil {
		b.OnLoss(len(ops), err)
	}
}
