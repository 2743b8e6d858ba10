package api

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/web"
	"tabkeel/wasm/conversation"
)

// readNotes holds one note for each origin, so that two tabs never write over each other's.
const readNotes = "read/"

// readings keeps what was read in the conversation's notes, which go wherever it goes.
type readings struct{ conversation *conversation.Conversation }

func (r readings) List(ctx context.Context) ([]string, error) {
	return r.conversation.NotesUnder(ctx, readNotes)
}

func (r readings) Add(ctx context.Context, origin string) error {
	if r.conversation.Note(readNotes+origin, new(bool)) {
		return nil
	}
	return r.conversation.SetNote(ctx, readNotes+origin, true)
}

func (r *runtime) newSites() *tools.Sites {
	sites := &tools.Sites{Own: r.platform.Origin, Isolate: r.web.Browser, Readings: readings{r.conversation}, CopyOf: web.CopyOf}
	if r.web.Isolate != nil {
		sites.Isolate = *r.web.Isolate
	}
	if r.web.Browser {
		sites.Granted = func(ctx context.Context, origin string) (bool, error) {
			granted, err := r.askBrowser(ctx, web.BrowserRequest{Op: "granted", Origin: origin})
			return granted.Raw == "true", err
		}
	}
	return sites
}

// OriginParams names an origin.
type OriginParams struct {
	Origin string `json:"origin"`
}

func (*runtime) isPrivate(_ context.Context, params OriginParams) (bool, error) {
	return policy.Private(params.Origin), nil
}

// UnpairParams picks pairs. A field that is left out stands for any.
type UnpairParams struct {
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

func (r *runtime) listPairs(ctx context.Context, _ Nothing) ([]tools.Pair, error) {
	return r.trust.Pairs(ctx)
}

func (r *runtime) revokePairs(ctx context.Context, params UnpairParams) (Nothing, error) {
	return Nothing{}, r.trust.Unpair(ctx, params.From, params.To)
}
