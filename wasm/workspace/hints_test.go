package workspace

import (
	"testing"

	"tabkeel/tools"
	"tabkeel/vfs"
)

func TestAPersonReadsACauseAndARemedyAsTwoSentences(t *testing.T) {
	for err, want := range map[error]string{
		vfs.ErrTooLarge: "too large. Use another program for this.",
		vfs.ErrNotWhole: "the folder cannot be taken whole. Use your file manager or a terminal for this folder.",
	} {
		if got := tools.AsError(forPerson(err)); got.Message+" "+got.Hint != want {
			t.Errorf("got %q and %q, want %q", got.Message, got.Hint, want)
		}
	}
}
