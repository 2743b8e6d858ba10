package files

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

func copyTool() *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "copy",
		Description: "Copy a file or folder. to is the copy's whole path, and must not exist.",
		Effect:      policy.Write,
		Toolset:     "files",
	}, func(_ context.Context, call *tools.Call, args transferArgs) (*transferResult, error) {
		return transfer(call.Files, args, call.Files.Copy)
	})
}
