package agenttools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

const (
	maxNoteChars = 1000
	// rememberAttempts is for another tab that writes between the read and the write.
	rememberAttempts = 5
)

type rememberArgs struct {
	Text string `json:"text"`
}

func rememberTool() *tools.Tool {
	var appending sync.Mutex
	return tools.New(tools.Tool{
		Name: "remember", Toolset: Toolset, Effect: policy.Act,
		Description: "Save one short fact or preference for later conversations. Never a secret.",
	}, func(_ context.Context, call *tools.Call, args rememberArgs) (_ outcome, err error) {
		note := oneLine(args.Text)
		if note == "" || utf8.RuneCountInString(note) > maxNoteChars {
			return outcome{}, invalid(fmt.Sprintf("text must have 1 to %d characters.", maxNoteChars), "Give one fact in a sentence or two.")
		}
		appending.Lock()
		defer appending.Unlock()
		for range rememberAttempts {
			if err = appendLine(call.Files, "- "+note+"\n"); !errors.Is(err, vfs.ErrChanged) {
				break
			}
		}
		return outcome{Path: Memory.Path().String()}, err
	})
}

func appendLine(view *vfs.View, line string) error {
	memory, before, err := readText(view, Memory.Path())
	if err != nil && !absent(err) {
		return err
	}
	if memory != "" && !strings.HasSuffix(memory, "\n") {
		memory += "\n"
	}
	if strings.Contains("\n"+memory, "\n"+line) {
		return nil
	}
	if len(memory)+len(line) > MaxOwnBytes {
		return tools.Fail(tools.TooLarge, fmt.Sprintf("The memory is full: it holds up to %d KiB.", MaxOwnBytes>>10),
			"Ask the user to remove from it what is no longer needed.")
	}
	return view.Apply(vfs.Edit{Path: Memory.Path(), Data: []byte(memory + line), Before: before, New: before == nil})
}
