package files

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

type deleteArgs struct {
	Path string `json:"path"`
}

type deleteResult struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
}

func deleteTool() *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "delete",
		Description: "Delete a file, or a folder with all that it holds.",
		Effect:      policy.Write,
		Toolset:     "files",
	}, func(_ context.Context, call *tools.Call, args deleteArgs) (*deleteResult, error) {
		path, err := call.Files.Locate(args.Path)
		if err != nil {
			return nil, err
		}
		if path.Name == "." {
			return nil, tools.Fail(tools.InvalidArguments, "The path names a whole store, which cannot be deleted.", "Name a file or folder in it.")
		}
		count, err := call.Files.Delete(path)
		if err != nil {
			return nil, err
		}
		return &deleteResult{Path: path.String(), Files: count}, nil
	})
}
