package walk

import "tabkeel/vfs"

// inFlight is how many reads run at once. A browser answers each after a round
// trip to another process, so waiting for them one by one takes twice as long.
const inFlight = 48

// Ahead hands use the result of load for each item, in order and on the caller's
// goroutine, while the loads of the next items are already running. It yields
// between items, and stops at the first error or when the view's context ends.
func Ahead[Item, Loaded any](view *vfs.View, items []Item, load func(Item) Loaded, use func(Item, Loaded) error) error {
	ctx := view.Context()
	var slots [inFlight]chan Loaded
	start := func(i int) {
		if i < len(items) {
			go func() { slots[i%inFlight] <- load(items[i]) }()
		}
	}
	for i := range min(inFlight, len(items)) {
		slots[i] = make(chan Loaded, 1)
		start(i)
	}
	for i, item := range items {
		view.Yield()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case loaded := <-slots[i%inFlight]:
			if err := ctx.Err(); err != nil {
				return err
			}
			start(i + inFlight)
			if err := use(item, loaded); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
