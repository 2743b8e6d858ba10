package files

import (
	"fmt"
	"slices"

	"tabkeel/tools"
	"tabkeel/tools/seen"
	"tabkeel/vfs"
	"tabkeel/vfs/staging"
	"tabkeel/vfs/staging/ledger"
)

// refuseUnseen keeps a model from replacing what it has not been shown. data is nil if there is no file.
func refuseUnseen(call *tools.Call, path vfs.Path, data []byte) error {
	const orEdit = " To change a part, edit needs no read."
	switch known := call.Seen.Knows(path, data); {
	case data == nil:
		if !known.Outdated || known.Created && neverOnDisk(call.Files, path) {
			return nil
		}
		call.Seen.ShowAbsent(path)
		return tools.Fail(tools.Conflict, path.String()+" was deleted or moved since you saw it.",
			"Nothing changed. Use glob to see whether it moved. If it should exist here all the same, call write again.")
	case known.Outdated:
		return tools.Fail(tools.Conflict, path.String()+" has changed since you saw it.",
			"Nothing changed. Read it again, and keep what is new when you write."+orEdit)
	case known.Unseen == seen.Start:
		return tools.Fail(tools.Conflict, path.String()+" exists, and you have not seen its text.", "Nothing changed. Read it, then write."+orEdit)
	case known.Unseen != seen.Place{}:
		from := fmt.Sprintf("offset %d", known.Unseen.Line)
		if known.Unseen.Column > 1 {
			from += fmt.Sprintf(" and column %d", known.Unseen.Column)
		}
		return tools.Fail(tools.Conflict, fmt.Sprintf("You have not seen all of %s: the first gap is at line %d.", path, known.Unseen.Line),
			"Nothing changed. Read it from "+from+" to its end, then write."+orEdit)
	}
	return nil
}

// neverOnDisk tells a new file that was rejected from one that the user has accepted and then deleted.
func neverOnDisk(view *vfs.View, path vfs.Path) bool {
	history, err := staging.Of(view).History(path)
	return err == nil && !slices.ContainsFunc(history, func(s staging.Snapshot) bool { return s.Action != ledger.ActionDiscard })
}
