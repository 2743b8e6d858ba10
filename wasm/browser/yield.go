//go:build js && wasm

package browser

import (
	"sync"
	"syscall/js"
	"time"
)

// busyLimit is how long Go may keep the event loop from running.
const busyLimit = 10 * time.Millisecond

// Yielder lets messages and timers in during long work. Go hands the thread
// back only when every goroutine is blocked, so one Yielder serves them all:
// once the time is up, each caller waits for the same turn of the event loop.
type Yielder struct {
	port js.Value

	mu      sync.Mutex
	resumed time.Time
	turn    chan struct{} // not nil while a turn is awaited
}

// NewYielder returns a Yielder that lasts as long as the program.
func NewYielder() *Yielder {
	// A message costs a small part of a timer, and background tabs do not slow it.
	channel := js.Global().Get("MessageChannel").New()
	y := &Yielder{port: channel.Get("port2"), resumed: time.Now()}
	channel.Get("port1").Set("onmessage", js.FuncOf(func(js.Value, []js.Value) any {
		y.mu.Lock()
		defer y.mu.Unlock()
		close(y.turn)
		y.turn, y.resumed = nil, time.Now()
		return nil
	}))
	return y
}

// Yield lets the event loop run if it has not for about 10 ms. Like Await, it
// must not be called from a js.Func's own goroutine.
func (y *Yielder) Yield() {
	y.mu.Lock()
	if y.turn == nil && time.Since(y.resumed) >= busyLimit {
		y.turn = make(chan struct{})
		y.port.Call("postMessage", nil)
	}
	turn := y.turn
	y.mu.Unlock()
	if turn != nil {
		<-turn
	}
}
