package files

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

func copyTool() *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "copy",
		Description: "Copy a file or folder. to is the copy's whole path, and must not exist.",
		Effect:      policy.Write,
		Toolset:     "files",
	}, func(_ context.Context, call *tools.Call, args transferArgs) (*transferResult, error) {
		mayLack, program := false, false
		result, err := transfer(call.Files, args, func(from, to vfs.Path) (int, error) {
			mayLack = call.Files.MayHide(from)
			program = !mayLack && call.Files.IsProgram(from)
			return call.Files.Copy(from, to)
		})
		if err == nil && mayLack {
			// Only removing the source would tell, and a copy must leave it alone.
			result.Note = "The copy has every file that the browser shows, and none is executable. It lacks any untracked symbolic link or hidden name, such as Thumbs.db."
		} else if err == nil && program {
			result.Note = "A browser cannot make the copy executable. Tell the user to run chmod +x on it, or use move to rename a file."
		}
		return result, err
	})
}
