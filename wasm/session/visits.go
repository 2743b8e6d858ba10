package session

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sort"

	"tabkeel/tools/web"
	"tabkeel/wasm/conversation"
)

const visitNotes = "visit/"

// Visits are the addresses that a conversation has fetched.
type Visits struct{ conversation *conversation.Conversation }

// log is a web.Log. Each address has a note of its own, so that sub-agents never write the same one.
func (v *Visits) log(ctx context.Context, visit web.Visit) error {
	return v.conversation.SetNote(ctx, fmt.Sprintf("%s%.12x", visitNotes, sha256.Sum256([]byte(visit.URL))), visit)
}

// List gives the visits, oldest first.
func (v *Visits) List(ctx context.Context) ([]web.Visit, error) {
	names, err := v.conversation.NotesUnder(ctx, visitNotes)
	visits := []web.Visit{}
	for _, name := range names {
		var visit web.Visit
		if v.conversation.Note(visitNotes+name, &visit) {
			visits = append(visits, visit)
		}
	}
	sort.SliceStable(visits, func(i, j int) bool { return visits[i].Time < visits[j].Time })
	return visits, err
}
