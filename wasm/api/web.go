package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"tabkeel/tools"
	"tabkeel/tools/web"
	"tabkeel/vfs"
)

const visitNotes = "visit/"

func (r *runtime) webTools() []*tools.Tool {
	config := web.Config{
		Run: r.runTask, Log: r.logVisit, SearXNG: r.web.SearXNG,
		Files: func(ctx context.Context) *vfs.View { return r.files.View(ctx, nil) },
	}
	if r.web.Search {
		config.SearchHost = r.platform.Origin
	}
	if r.web.Browser {
		config.Browser = r.askBrowser
	}
	return web.Tools(config)
}

// logVisit is a web.Log. Each address has a note of its own, so that sub-agents never write the same one.
func (r *runtime) logVisit(ctx context.Context, visit web.Visit) error {
	return r.conversation.SetNote(ctx, fmt.Sprintf("%s%.12x", visitNotes, sha256.Sum256([]byte(visit.URL))), visit)
}

func (r *runtime) listFetched(ctx context.Context, _ Nothing) ([]web.Visit, error) {
	names, err := r.conversation.NotesUnder(ctx, visitNotes)
	visits := []web.Visit{}
	for _, name := range names {
		var visit web.Visit
		if r.conversation.Note(visitNotes+name, &visit) {
			visits = append(visits, visit)
		}
	}
	slices.SortStableFunc(visits, func(a, b web.Visit) int { return cmp.Compare(a.Time, b.Time) })
	return visits, err
}
