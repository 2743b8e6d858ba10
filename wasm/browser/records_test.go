//go:build js && wasm

package browser

import (
	"testing"
	"time"

	"tabkeel/vfs"
	"tabkeel/vfs/records"
	"tabkeel/vfs/records/recordstest"
)

func TestRecords(t *testing.T) {
	recordstest.Store(t, func(t *testing.T) records.Store { return must(OpenRecords(t.Context(), uniqueName())) })
}

func TestLocks(t *testing.T) { recordstest.Locks(t, NewLocks()) }

func TestNewerDatabase(t *testing.T) {
	name := uniqueName()
	older := must(OpenRecords(t.Context(), name))
	upgrade := Self().Get("indexedDB").Call("open", name, databaseVersion+1)
	if !<-firstEvent(upgrade, successEvent, "onsuccess", "onerror", "onblocked") {
		t.Fatal("the upgrade failed or was blocked")
	}
	wantError(t, older.Commit(t.Context(), records.Put("k", nil)), vfs.ErrStorage, "reload the page")
	_, err := OpenRecords(t.Context(), name)
	wantError(t, err, vfs.ErrStorage, "newer Tabkeel")
}

func TestBlockedDatabaseDoesNotHang(t *testing.T) {
	name, factory := uniqueName(), Self().Get("indexedDB")
	holder := factory.Call("open", name)
	<-firstEvent(holder, successEvent, "onsuccess")
	deletion := factory.Call("deleteDatabase", name)
	<-firstEvent(deletion, successEvent, "onblocked")
	_, err := openDatabase(t.Context(), name, time.Millisecond)
	wantError(t, err, vfs.ErrStorage, "other tabs")
	holder.Get("result").Call("close")
	check(t, must(OpenRecords(t.Context(), name)).Commit(t.Context(), records.Put("k", nil)))
}
