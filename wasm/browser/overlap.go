//go:build js && wasm

package browser

import (
	"context"
	"syscall/js"
)

// overlapping returns the ids of the remembered folders that hold the one of
// this id, or lie in it. A folder is remembered before it asks, so of two that
// are open, at least the later knows of the other.
func overlapping(ctx context.Context, db, handle js.Value, id string) ([]string, error) {
	ids, handles, err := readAll(ctx, db, folderStore, js.Undefined())
	if err != nil {
		return nil, err
	}
	mayHold := func(outer, inner js.Value) bool {
		inside, err := awaitCall(ctx, outer, "resolve", inner)
		return err != nil || !inside.IsNull()
	}
	var found []string
	for i := range ids.Length() {
		if other := ids.Index(i).String(); other != id && (mayHold(handle, handles.Index(i)) || mayHold(handles.Index(i), handle)) {
			found = append(found, other)
		}
	}
	return found, nil
}
