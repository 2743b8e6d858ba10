package gate

import (
	"sync"

	"tabkeel/tools"
)

// Leave is the user's permission to operate one page, unasked, for the rest of one run.
type Leave struct {
	// Run gives a value that stands for the run under way, or nil between runs.
	Run func() any

	mu sync.Mutex
	// run is nil while there is no leave.
	run    any
	origin string
	tab    int
	// stopped has the calls that turned out to send a form or leave the page, by their arguments and by their target.
	stopped map[string]bool
}

// End takes the leave back.
func (l *Leave) End() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.run = nil
}

// weigh lets the leave answer the policy's default question about an action, or else offers it.
func (l *Leave) weigh(p *pendingCall, q *question) {
	if l == nil || l.Run == nil || !p.ByModel() || p.tool.Toolset != "page" {
		return
	}
	run, action := l.Run(), p.proposal
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.run != run || l.origin != q.Origin || q.Site || action.Steps != nil && l.tab != action.Tab {
		l.run = nil
	}
	switch {
	case action.Steps == nil || !q.open || !q.decision.Default:
	case l.run == nil:
		q.ForRun = run != nil && !q.Site
	case action.Commits != "" || action.Uploads:
	case l.stopped[p.Tool+string(p.Args)] || l.stopped[p.Tool+action.Target]:
		q.Commits = "stopped"
	default:
		q.open, q.remembered, q.onLeave = false, true, true
		q.lifted = append(q.lifted, "the user allowed operating the page for this run")
	}
}

func (l *Leave) grant(origin string, tab int) {
	run := l.Run()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.run, l.origin, l.tab, l.stopped = run, origin, tab, map[string]bool{}
}

// noteOutcome makes a call that the page had to stop ask the next time.
func (l *Leave) noteOutcome(p *pendingCall, err error) {
	if !p.confined || err == nil || tools.AsError(err).Code != tools.NeedsApproval {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopped[p.Tool+string(p.Args)], l.stopped[p.Tool+p.proposal.Target] = true, true
}
