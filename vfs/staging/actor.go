package staging

import (
	"slices"
	"strings"

	"tabkeel/vfs"
)

// authors are the marks of those who made a staged change, parted by spaces.
// A sub-agent's mark begins with that of its conversation.
type authors string

func markOf(a vfs.Actor) authors {
	mark := vfs.Hash([]byte(a.Conversation))[:12] + "/"
	if a.Agent != "" {
		mark += vfs.Hash([]byte(a.Agent))[:8]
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
func (a authors) include(actor vfs.Actor) (some, all bool) {
	all = a != ""
	for mark := range strings.FieldsSeq(string(a)) {
		own := strings.HasPrefix(mark, string(markOf(actor)))
		some, all = some || own, all && own
	}
	return some, all
}

// credit keeps those who worked on a file among the authors of its move.
func (t *transaction) credit(source, target vfs.Path) {
	from, to := t.fs.index.entries[source.Name], t.fs.index.entries[target.Name]
	if source.Store == vfs.Workspace && target.Store == vfs.Workspace && from != nil && to != nil {
		moved := *to
		moved.By = moved.By.with(from.By)
		t.set(target.Name, moved)
	}
}
