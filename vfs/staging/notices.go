package staging

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"tabkeel/vfs/staging/ledger"
)

// Notice tells of an accept or undo that was cut short.
type Notice struct{ Code, Message string }

// notices are those of one workspace. They have a lock of their own, so that reading them never waits for a writer.
type notices struct {
	mu                sync.Mutex
	ended, unfinished []Notice
}

func (n *notices) add(code, message string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.ended = append(n.ended, Notice{code, message})
}

// noteEnded tells what became of a snapshot that was cut short. now is what history has of it, if anything.
func (n *notices) noteEnded(s, now *ledger.Snapshot, steps []*step) {
	if now != nil && len(now.Pending) > 0 {
		return
	}
	article, kind := s.Kind()
	what, left := article+" "+kind+" was cut short, and ", 0
	for _, st := range steps {
		if !st.done {
			left++
		}
	}
	notice := Notice{"accept_finished", what + "has now been finished."}
	switch {
	case now == nil && left > 0:
		notice = Notice{"accept_rolled_back", what + "has been rolled back: it changed no file."}
	case left > 0 && s.IsAccept():
		notice = Notice{"accept_stopped", what + fmt.Sprintf("will not be finished. Its unwritten changes (%d) are still staged, and the rest is in the history.", left)}
	case left > 0:
		notice = Notice{"accept_stopped", what + fmt.Sprintf("will not be finished. It left %d of its files as they were, and the rest is in the history.", left)}
	}
	n.add(notice.Code, notice.Message)
}

func (n *notices) noteUnfinished(x *ledger.Index) {
	var notices []Notice
	for _, s := range x.Snapshots {
		if len(s.Pending) > 0 {
			article, kind := s.Kind()
			notices = append(notices, Notice{"accept_unfinished", fmt.Sprintf(
				"%s %s was cut short, and %d of its files could not be checked. Renew the folder's permission or free some space, then reload.",
				article, kind, len(s.Pending))})
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.unfinished = notices
}

// Notices says what became of the accepts and undos that were cut short.
func (w *Workspace) Notices(ctx context.Context) []Notice {
	n := &w.state.notices
	_ = w.state.start(ctx) // A failure shows in the next call that needs the index.
	n.mu.Lock()
	defer n.mu.Unlock()
	return append(slices.Clone(n.ended), n.unfinished...)
}
