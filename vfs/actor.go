package vfs

// Actor is who changes files through a view, for the length of one call.
type Actor struct {
	// Conversation and Agent mark the staged changes as theirs. Agent is "" unless it is a sub-agent.
	Conversation, Agent string
	// Did is told of each edit once it is made, and of a tree that is gone as of one deletion. It may be nil.
	Did func(Edit)
}

// As returns the view for an actor.
func (v *View) As(actor Actor) *View {
	view := *v
	view.actor = &actor
	return &view
}

// report passes on err, and tells the actor of edits if there is none.
func (v *View) report(err error, edits ...Edit) error {
	if err == nil && v.actor != nil && v.actor.Did != nil {
		for _, e := range edits {
			v.Yield()
			v.actor.Did(e)
		}
	}
	return err
}
