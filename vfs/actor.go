package vfs

import (
	"slices"
	"strings"
	"sync"
)

// Actor is who changes files through a view, for the length of one call.
type Actor struct {
	// Conversation and Agent mark the staged changes as theirs. Agent is "" unless it is a sub-agent.
	Conversation, Agent string
	// Did is told of each edit once it is made, and of a tree that is gone as of one deletion. It may be nil.
	Did func(Edit)
}

// acting is an actor's call.
type acting struct {
	Actor
	// changed holds the paths that the call has changed already.
	changed sync.Map
	// discard is the id of the snapshot of what it took. Only its transactions use it.
	discard string
}

// As returns the view for an actor. What it takes away that is not on disk goes into the history.
func (v *View) As(actor Actor) *View {
	view := *v
	view.actor = &acting{Actor: actor}
	return &view
}

// report passes on err, and tells the actor of edits if there is none.
func (v *View) report(err error, edits ...Edit) error {
	if err != nil || v.actor == nil {
		return err
	}
	for _, e := range edits {
		v.Yield()
		if v.actor.changed.Store(e.Path, true); v.actor.Did != nil {
			v.actor.Did(e)
		}
	}
	return nil
}

// authors are the marks of those who made a staged change, parted by spaces.
// A sub-agent's mark begins with that of its conversation.
type authors string

func (a Actor) mark() authors {
	mark := hashOf([]byte(a.Conversation))[:12] + "/"
	if a.Agent != "" {
		mark += hashOf([]byte(a.Agent))[:8]
	}
	return authors(mark)
}

func (a authors) with(others authors) authors {
	if a == others || others == "" {
		return a
	}
	marks := strings.Fields(string(a + " " + others))
	slices.Sort(marks)
	return authors(strings.Join(slices.Compact(marks), " "))
}

// include reports whether some, and whether all, of the work is that of an actor and its sub-agents.
func (a authors) include(actor Actor) (some, all bool) {
	all = a != ""
	for mark := range strings.FieldsSeq(string(a)) {
		own := strings.HasPrefix(mark, string(actor.mark()))
		some, all = some || own, all && own
	}
	return some, all
}

// credit keeps those who worked on a file among the authors of its move.
func (t *transaction) credit(source, target Path) {
	from, to := t.fs.index.entries[source.Name], t.fs.index.entries[target.Name]
	if source.Store == Workspace && target.Store == Workspace && from != nil && to != nil {
		moved := *to
		moved.By = moved.By.with(from.By)
		t.set(target.Name, moved)
	}
}
