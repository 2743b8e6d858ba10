package ledger

import (
	"slices"
	"strings"

	"tabkeel/vfs"
)

// Authors are the marks of those who made a staged change, parted by spaces.
// A sub-agent's mark begins with that of its conversation.
type Authors string

func MarkOf(a vfs.Actor) Authors {
	mark := vfs.Hash([]byte(a.Conversation))[:12] + "/"
	if a.Agent != "" {
		mark += vfs.Hash([]byte(a.Agent))[:8]
	}
	return Authors(mark)
}

func (a Authors) With(others Authors) Authors {
	if a == others || others == "" {
		return a
	}
	marks := strings.Fields(string(a + " " + others))
	slices.Sort(marks)
	return Authors(strings.Join(slices.Compact(marks), " "))
}

// Include reports whether some, and whether all, of the work is that of an actor and its sub-agents.
func (a Authors) Include(actor vfs.Actor) (some, all bool) {
	all = a != ""
	for mark := range strings.FieldsSeq(string(a)) {
		own := strings.HasPrefix(mark, string(MarkOf(actor)))
		some, all = some || own, all && own
	}
	return some, all
}
