package files

import (
	"context"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

// transferArgs are those of move and copy.
type transferArgs struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type transferResult struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Files int    `json:"files"`
	Note  string `json:"note,omitempty"`
}

func moveTool() *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "move",
		Description: "Move or rename a file or folder. to is its whole new path, and must not exist.",
		Effect:      policy.Write,
		Toolset:     "files",
	}, func(_ context.Context, call *tools.Call, args transferArgs) (*transferResult, error) {
		result, err := transfer(call.Files, args, call.Files.Move)
		if uploads := string(vfs.Assets) + "://"; err == nil && strings.HasPrefix(result.From, uploads) && !strings.HasPrefix(result.To, uploads) {
			result.Note = "It was copied: the user's upload stays where it is."
		}
		return result, err
	})
}

func transfer(view *vfs.View, args transferArgs, do func(from, to vfs.Path) (int, error)) (*transferResult, error) {
	from, to, err := locateEnds(view, args.From, args.To)
	if err != nil {
		return nil, err
	}
	if err := refuseFalseRename(from, to, func() ([]byte, error) { return view.ReadFile(from) }); err != nil {
		return nil, err
	}
	count, err := do(from, to)
	if err != nil {
		return nil, err
	}
	return &transferResult{From: from.String(), To: to.String(), Files: count}, nil
}

func locateEnds(view *vfs.View, source, target string) (from, to vfs.Path, err error) {
	if from, err = view.Locate(source); err == nil {
		to, err = view.LocateNew(target)
	}
	// Giving a name plain spaces is a rename, though both spellings lead to the same file.
	if typed, _ := vfs.ParsePath(target); err == nil && to == from && source != target && view.Compose(typed.Base()) != view.Compose(to.Base()) {
		to = to.Dir().Join(typed.Base())
	}
	return from, to, err
}
