package staging

import (
	"slices"
	"time"
)

// History keeps all that is recent, whatever its size. Saves are many, so they stay recent for less long.
const (
	recentFor      = 30 * 24 * time.Hour
	savesRecentFor = 7 * 24 * time.Hour
)

// Of what is older it keeps no save, and the newest other snapshots within these limits.
const (
	maxOldSnapshots = 100
	maxOldBytes     = 256 << 20
	// writeBytes is what a file counts for beside its content.
	writeBytes = 4 << 10
)

// prune drops the snapshots that are no longer recent and past the limits, but never an unfinished one.
func (t *transaction) prune() {
	counted, size, count := map[string]bool{}, int64(0), 0
	for _, s := range slices.Backward(t.fs.index.snapshots) {
		age := time.Duration(t.now-s.Time) * time.Millisecond
		expired := age > savesRecentFor
		if s.Action != actionSave {
			if expired = false; age > recentFor {
				size, count = size+s.addBlobs(counted), count+1
				expired = count > maxOldSnapshots || size > maxOldBytes
			}
		}
		if expired && len(s.Pending) == 0 {
			t.putSnapshot(snapshot{ID: s.ID})
		}
	}
}
