package records_test

import (
	"testing"

	"tabkeel/vfs/records"
	"tabkeel/vfs/records/recordstest"
)

func TestMemoryStore(t *testing.T) {
	recordstest.Store(t, func(*testing.T) records.Store { return records.NewMemory() })
}

func TestMemoryLocks(t *testing.T) {
	recordstest.Locks(t, records.NewMemory())
}
