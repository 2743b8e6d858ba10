package api

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// filesEvery bounds how often a burst of writes makes a page list its files again.
	filesEvery = 250 * time.Millisecond
	// maxEventPaths is the most that an event names before it says "anything".
	maxEventPaths = 500
)

// FilesEvent says that files or folders have changed on disk.
type FilesEvent struct {
	// Paths is empty if anything may have.
	Paths []string `json:"paths"`
}

// EventName implements agent.Event.
func (FilesEvent) EventName() string { return "files" }

// pathBatch passes paths on at once, and then gathers them for filesEvery. No paths stand for all.
type pathBatch struct {
	send func(paths []string)

	mu                sync.Mutex
	paths             []string
	anything, holding bool
}

func (b *pathBatch) add(paths []string) {
	b.mu.Lock()
	b.paths, b.anything = append(b.paths, paths...), b.anything || len(paths) == 0
	held := b.holding
	b.holding = true
	b.mu.Unlock()
	if !held {
		b.flush()
	}
}

func (b *pathBatch) flush() {
	b.mu.Lock()
	paths, anything := b.paths, b.anything
	due := anything || len(paths) > 0
	b.paths, b.anything, b.holding = nil, false, due
	b.mu.Unlock()
	if !due {
		return
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); anything || len(paths) > maxEventPaths {
		paths = []string{}
	}
	b.send(paths)
	time.AfterFunc(filesEvery, b.flush)
}

// filesTopic is followed by the paths, each after a NUL.
func (r *runtime) filesTopic() string { return "files/" + r.workspace.ID }

// followDisk returns the function that hears of this agent's own writes.
func (r *runtime) followDisk() func(paths []string) {
	r.seen.send = func(paths []string) { r.emit(FilesEvent{paths}) }
	told := &pathBatch{send: func(paths []string) {
		r.announce(strings.Join(append([]string{r.filesTopic()}, paths...), "\x00"))
	}}
	r.closers = append(r.closers, told.flush)
	return func(paths []string) {
		r.seen.add(paths)
		told.add(paths)
	}
}

func (r *runtime) hearOfFiles(topic string) {
	if parts := strings.Split(topic, "\x00"); parts[0] == r.filesTopic() {
		r.seen.add(parts[1:])
	}
}

// noticeFiles takes what the page's observer saw.
func (r *runtime) noticeFiles(_ context.Context, seen FilesEvent) (Nothing, error) {
	// The browser writes through a swap file, and reports that too.
	paths := slices.DeleteFunc(seen.Paths, func(name string) bool { return strings.HasSuffix(name, ".crswap") })
	if len(paths) > 0 || len(seen.Paths) == 0 {
		r.seen.add(paths)
	}
	return Nothing{}, nil
}
