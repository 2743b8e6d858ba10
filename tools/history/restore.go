package history

import (
	"context"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs/staging"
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
		Description: `Stage a snapshot's files as they were before it, replacing later edits. With id "disk", drop your staged changes at path.`,
		Effect:      policy.Write,
		Toolset:     "history",
	}, runRestore)
}

type restoreResult struct {
	paths
	// Left are the staged changes that stay, since they are not the caller's alone.
	Left *paths `json:"left,omitempty"`
	Note string `json:"note,omitempty"`
}

const othersHint = "Other conversations or agents have worked on them. Name a file to drop a change that you had a part in; only the user can reject the rest."

func runRestore(_ context.Context, call *tools.Call, args restoreArgs) (*restoreResult, error) {
	if args.ID == diskID {
		return discard(call, args.Path)
	}
	root, err := call.Files.Locate(args.Path)
	if err != nil {
		return nil, err
	}
	names, err := staging.Of(call.Files).Restore(args.ID, root)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, tools.Fail(tools.NotFound, "That snapshot changed nothing at "+root.String()+".", "Use history with the path to find one that did.")
	}
	return &restoreResult{paths: firstOf(names)}, nil
}

func discard(call *tools.Call, name string) (*restoreResult, error) {
	if name == "" {
		return nil, tools.Fail(tools.InvalidArguments, `The id "disk" needs a path.`, `Name the file, or "." to drop all of your staged changes.`)
	}
	root, err := workspacePath(call.Files, name)
	if err != nil {
		return nil, err
	}
	dropped, left, err := staging.Of(call.Files).Discard(root, !call.ByModel)
	switch {
	case err != nil:
		return nil, err
	case len(dropped)+len(left) == 0:
		return nil, tools.Fail(tools.NotFound, "No change is staged at "+root.String()+".", "Use diff to see what is staged.")
	case len(dropped) == 0:
		return nil, tools.Fail(tools.Conflict, "Nothing was dropped: the changes to "+strings.Join(firstOf(left).Paths, ", ")+" are not yours alone.", othersHint)
	}
	result := &restoreResult{paths: firstOf(dropped)}
	if len(left) > 0 {
		result.Left, result.Note = new(firstOf(left)), "The changes in left are still staged. "+othersHint
	}
	return result, nil
}
