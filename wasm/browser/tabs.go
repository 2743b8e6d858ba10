//go:build js && wasm

package browser

import (
	"sync"
	"syscall/js"
	"time"
)

// announceEvery bounds how often a busy agent wakes the others.
const announceEvery = 100 * time.Millisecond

// Tabs tells the origin's other agents what has changed, on a BroadcastChannel.
// A message is one topic. A topic that is announced again within announceEvery
// is sent once more, at the end of that time.
type Tabs struct {
	channel js.Value

	mu sync.Mutex
	// recent holds the topics sent lately: true for one that has changed since.
	recent map[string]bool
	closed bool
}

// NewTabs joins the named channel.
func NewTabs(name string) *Tabs {
	return &Tabs{channel: Self().Get("BroadcastChannel").New(name), recent: map[string]bool{}}
}

// Announce sends a topic to every other Tabs of the channel.
func (t *Tabs) Announce(topic string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, sent := t.recent[topic]; sent {
		t.recent[topic] = true
	} else if !t.closed {
		t.send(topic)
	}
}

func (t *Tabs) send(topic string) {
	t.channel.Call("postMessage", topic)
	t.recent[topic] = false
	time.AfterFunc(announceEvery, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.recent[topic] {
			t.send(topic)
		} else {
			delete(t.recent, topic)
		}
	})
}

// Listen hears what the others announce. The listener must not block.
func (t *Tabs) Listen(listener func(topic string)) {
	t.channel.Call("addEventListener", "message", js.FuncOf(func(_ js.Value, args []js.Value) any {
		listener(args[0].Get("data").String())
		return nil
	}))
}

// Close sends what was held back, and leaves the channel.
func (t *Tabs) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for topic, changed := range t.recent {
		if changed {
			t.channel.Call("postMessage", topic)
		}
	}
	clear(t.recent)
	t.closed = true
	t.channel.Call("close")
}
