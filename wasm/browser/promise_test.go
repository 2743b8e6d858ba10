//go:build js && wasm

package browser

import (
	"context"
	"sync"
	"sync/atomic"
	"syscall/js"
	"testing"
	"time"
)

func TestAwait(t *testing.T) {
	for thrown, want := range map[string]string{
		`new RangeError("far")`: "RangeError: far",
		`"text"`:                "Error: text",
		`null`:                  "Error: null",
		`{}`:                    "Error: no reason was given",
	} {
		if _, err := Await(t.Context(), script("return Promise.reject("+thrown+")", nil)); err == nil || err.Error() != want {
			t.Errorf("rejecting with %s gives %v", thrown, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Await(ctx, script("return new Promise(() => {})", nil))
	wantError(t, err, context.Canceled, "")
}

func TestYieldLetsMessagesInAmongBusyGoroutines(t *testing.T) {
	var arrived atomic.Bool
	listener := js.FuncOf(func(js.Value, []js.Value) any { arrived.Store(true); return nil })
	defer listener.Release()
	channel := js.Global().Get("MessageChannel").New()
	channel.Get("port1").Set("onmessage", listener)
	yielder, giveUp := NewYielder(), time.Now().Add(10*time.Second)
	var busy sync.WaitGroup
	for range 64 {
		busy.Go(func() {
			for !arrived.Load() {
				if time.Now().After(giveUp) {
					t.Error("the message never arrived")
					return
				}
				yielder.Yield()
			}
		})
	}
	channel.Get("port2").Call("postMessage", nil)
	busy.Wait()
}
