package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/vfs"
)

// explainingLinks keeps a tool from saying that a path does not exist where git knows of a link, which a browser hides.
func explainingLinks(tool *tools.Tool) *tools.Tool {
	run := tool.Run
	tool.Run = func(ctx context.Context, call *tools.Call) (any, error) {
		data, err := run(ctx, call)
		if !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
		if missed, bad := vfs.ParsePath(cmp.Or(gjson.GetBytes(call.Args, "path").Str, gjson.GetBytes(call.Args, "from").Str)); bad == nil {
			if link := call.Files.LinkAt(missed); link != "" {
				return nil, tools.Fail(tools.NotFound, isLink(link), "Ask the user what it points to, or to change it with another program.")
			}
		}
		return data, err
	}
	return tool
}

func isLink(name string) string {
	return name + " is a symbolic link in git's index, and a browser cannot use links."
}
