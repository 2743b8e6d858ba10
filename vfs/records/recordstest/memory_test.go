package recordstest

import (
	"testing"

	"tabkeel/vfs/records"
)

func TestMemoryStore(t *testing.T) {
	Store(t, func(*testing.T) records.Store { return NewMemory() })
}

func TestMemoryLocks(t *testing.T) {
	Locks(t, NewMemory())
}
