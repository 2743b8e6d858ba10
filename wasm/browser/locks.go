//go:build js && wasm

package browser

import (
	"context"
	"sync"
	"syscall/js"

	"tabkeel/vfs/records"
)

// lockPrefix keeps Tabkeel's locks apart from the page's own.
const lockPrefix = "tabkeel:"

// Locks is records.Locks on Web Locks.
type Locks struct {
	api js.Value
	// releases is a Set of functions, which web/sdk/thread.ts calls if Go dies.
	releases js.Value

	mu sync.Mutex
	// held has a function that releases each lock. It is nil after Close.
	held map[chan struct{}]func()
}

// NewLocks returns the locks of this origin.
func NewLocks() *Locks {
	releases := js.Global().Get("tabkeelReleases")
	if releases.IsUndefined() {
		releases = js.Global().Get("Set").New()
	}
	return &Locks{api: Self().Get("navigator").Get("locks"), releases: releases, held: map[chan struct{}]func(){}}
}

// Close releases every lock that is held, and each one that is granted later.
func (l *Locks) Close() {
	l.mu.Lock()
	held := l.held
	l.held = nil
	l.mu.Unlock()
	for _, release := range held {
		release()
	}
}

// track remembers a lock, known by the channel that closes when it is free.
func (l *Locks) track(hold js.Value, ended chan struct{}) (func(), error) {
	release := func() {
		l.mu.Lock()
		delete(l.held, ended)
		l.mu.Unlock()
		hold.Call("resolve")
		<-ended // so that the caller's next TryLock finds it free
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held == nil {
		hold.Call("resolve")
		return nil, unavailable("the agent is closed; create a new one")
	}
	l.held[ended] = release
	return release, nil
}

// Lock implements records.Locks.
func (l *Locks) Lock(ctx context.Context, name string) (func(), error) {
	controller := js.Global().Get("AbortController").New()
	defer context.AfterFunc(ctx, func() { controller.Call("abort") })()
	return l.request(ctx, name, map[string]any{"signal": controller.Get("signal")})
}

// TryLock implements records.Locks.
func (l *Locks) TryLock(ctx context.Context, name string) (func(), error) {
	return l.request(ctx, name, map[string]any{"ifAvailable": true})
}

func (l *Locks) request(ctx context.Context, name string, options map[string]any) (func(), error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l.api.IsUndefined() {
		return nil, unavailable("this page has no Web Locks; serve it over https or from localhost, in a current browser")
	}
	// The browser holds the lock until the callback's promise settles.
	hold := js.Global().Get("Promise").Call("withResolvers")
	granted := make(chan struct{})
	callback := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if args[0].IsNull() {
			return nil
		}
		close(granted)
		return hold.Get("promise")
	})
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer callback.Release()
		l.releases.Call("add", hold.Get("resolve"))
		defer l.releases.Call("delete", hold.Get("resolve"))
		_, err = wait(l.api, "request", lockPrefix+name, options, callback)
	}()
	select {
	case <-granted:
		return l.track(hold, ended)
	case <-ended:
	}
	switch {
	case err == nil:
		return nil, records.ErrHeld
	case ctx.Err() != nil:
		return nil, ctx.Err()
	default:
		return nil, unavailable("the browser refuses Web Locks (%v); allow this site to store data and reload the page", err)
	}
}
