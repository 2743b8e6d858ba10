package history

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

// diskID stands for the files as they are on disk now. No snapshot has so short an id.
const diskID = "disk"

type restoreArgs struct {
	ID   string `json:"id"`
	Path string `json:"path,omitempty"`
}

func restoreTool() *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "restore",
		Description: `Stage a snapshot's files as they were before it, replacing later edits. With id "disk", drop the staged changes at path.`,
		Effect:      policy.Write,
		Toolset:     "history",
	}, runRestore)
}

func runRestore(_ context.Context, call *tools.Call, args restoreArgs) (*paths, error) {
	root, err := workspacePath(call.Files, args.Path)
	if err != nil {
		return nil, err
	}
	var names []string
	nothing := tools.Fail(tools.NotFound, "That snapshot changed nothing at "+root.String()+".", "Use history with the path to find one that did.")
	switch {
	case args.ID != diskID:
		names, err = call.Files.Restore(args.ID, root)
	case args.Path == "":
		err = tools.Fail(tools.InvalidArguments, `The id "disk" needs a path.`, `Name the file, or "." to drop every staged change.`)
	default:
		names, err = call.Files.Discard(root)
		nothing = tools.Fail(tools.NotFound, "No change is staged at "+root.String()+".", "Use diff to see what is staged.")
	}
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, nothing
	}
	result := firstOf(names)
	return &result, nil
}
