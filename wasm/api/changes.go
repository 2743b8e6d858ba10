package api

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
	"tabkeel/vfs/diff"
	"tabkeel/vfs/staging"
)

// ChangesEvent says that the staged changes are no longer what they were.
type ChangesEvent struct{}

// EventName implements agent.Event.
func (ChangesEvent) EventName() string { return "changes" }

// ReviewParams picks staged changes.
type ReviewParams struct {
	// Selection is all of them when absent, and none when empty.
	Selection []staging.Selection `json:"selection,omitempty"`
}

// RejectParams picks staged changes to drop.
type RejectParams struct {
	// Selection is all of them when absent, and none when empty.
	Selection []staging.Selection `json:"selection,omitempty"`
	// Comment tells the model why.
	Comment string `json:"comment,omitempty"`
}

func (r *runtime) listChanges(ctx context.Context, _ Nothing) ([]staging.Change, error) {
	changes, err := r.files.Changes.List(ctx)
	return list(changes), err
}

func (r *runtime) acceptChanges(ctx context.Context, params ReviewParams) (staging.Accepted, error) {
	result, err := r.files.Changes.Accept(ctx, params.Selection)
	return result, forReviewer(err)
}

// forReviewer replaces the hint of a write that failed, which speaks to a model.
func forReviewer(err error) error {
	if _, write := errors.AsType[*fs.PathError](err); write || errors.Is(err, vfs.ErrStorage) {
		return tools.Fail(tools.AsError(err).Code, asSentence(err), "Nothing more is written until you try again.")
	}
	return err
}

func (r *runtime) rejectChanges(ctx context.Context, params RejectParams) (Nothing, error) {
	rejected, err := r.files.Changes.Reject(ctx, params.Selection)
	if err != nil || len(rejected) == 0 {
		return Nothing{}, err
	}
	return Nothing{}, r.tellOf(ctx, "rejected", r.rejectionNote(rejected, params.Comment))
}

// tellOf tells the model of something that is done already, and stays so if the telling fails.
func (r *runtime) tellOf(ctx context.Context, done, note string) error {
	if err := r.tell(context.WithoutCancel(ctx), note); err != nil {
		return fmt.Errorf("the changes are %s, but the model could not be told: %w", done, err)
	}
	return nil
}

// modelMayRead keeps a note from showing what diff would not.
func (r *runtime) modelMayRead(name string) bool {
	subject := policy.Subject{Tool: "diff", Effect: policy.Read}
	path, err := vfs.ParsePath(name)
	return err == nil && r.policy.Path(subject, path, policy.Read).Action == policy.Allow
}

// The most that a note says of a review.
const (
	notedFiles     = 20
	notedLines     = 12
	notedLineRunes = 120
)

func (r *runtime) rejectionNote(rejected []staging.Rejection, comment string) string {
	var note strings.Builder
	note.WriteString("The user rejected these staged changes. Do not make them again unless asked.\n")
	others, said := 0, map[string]bool{"": true, comment: true}
	for i, c := range rejected {
		if i >= notedFiles && said[c.Comment] || !r.modelMayRead(c.Path) || c.From != "" && !r.modelMayRead(c.From) {
			others++
			if !said[c.Comment] {
				said[c.Comment] = true
				note.WriteString("\nThe user's comment on a change that is not named here: " + c.Comment + "\n")
			}
			continue
		}
		what := c.Kind
		if c.From != "" {
			what += " from " + c.From
		}
		if c.Partial {
			what = "only the lines below; the rest is still staged"
		}
		fmt.Fprintf(&note, "\n%s (%s)\n", c.Path, what)
		writeBrief(&note, c.Hunks)
		if said[c.Comment] = true; c.Comment != "" && c.Comment != comment {
			note.WriteString("The user's comment: " + c.Comment + "\n")
		}
	}
	if others > 0 {
		fmt.Fprintf(&note, "\nRejected changes not named here: %d. Use diff to see what is left.\n", others)
	}
	if comment != "" {
		note.WriteString("\nThe user's comment: " + comment + "\n")
	}
	return note.String()
}

// writeBrief quotes the first changed lines. Their marks keep a file's text apart from the user's words.
func writeBrief(note *strings.Builder, hunks []diff.Hunk) {
	count := 0
	for _, h := range hunks {
		if count < notedLines {
			fmt.Fprintf(note, "@@ line %d\n", h.OldStart)
		}
		for _, line := range h.Lines {
			if line[0] == ' ' {
				continue
			}
			if count++; count <= notedLines {
				fmt.Fprintf(note, "%.*s\n", notedLineRunes, line)
			}
		}
	}
	if count > notedLines {
		fmt.Fprintf(note, "… and %d more lines\n", count-notedLines)
	}
}
