package code

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
)

// longestScript is the schema's greatest timeout.
const longestScript = 300

type runJSArgs struct {
	Code    string   `json:"code,omitempty"`
	Path    string   `json:"path,omitempty" jsonschema_description:"A file to run instead of code"`
	Args    []string `json:"args,omitempty"`
	Timeout int      `json:"timeout,omitempty" jsonschema:"minimum=1,maximum=300" jsonschema_description:"Seconds, default 30"`
}

func runJS(run task.Run) *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "run_js",
		Description: "Run JS or TS as a Node script in a sandbox and return what it prints. Has top-level await, workspace imports, fs and Node's usual modules; no network or processes.",
		Effect:      policy.Read,
		Toolset:     "code",
		// The page keeps the program's own clock, so that a timeout keeps the output. This one also covers loading.
		Timeout: 7 * time.Minute,
	}, func(ctx context.Context, call *tools.Call, args runJSArgs) (json.RawMessage, error) {
		if (args.Code == "") == (args.Path == "") {
			return nil, tools.Fail(tools.InvalidArguments, "run_js takes either code or path.", "Give exactly one of them.")
		}
		if args.Path != "" {
			path, err := call.Files.Locate(args.Path)
			if err != nil {
				return nil, err
			}
			// A package's command is no file here. The sandbox finds its script.
			command := strings.HasSuffix("/"+path.Dir().Name, "/node_modules/.bin")
			// The loader would report a missing file as a fault in the code.
			if _, err := call.Files.Stat(path); call.ByModel && !command && errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			args.Path = path.String()
		}
		data, err := run(ctx, call, "code.js", args)
		return data, namingLimit(err, scriptLimits, args.Timeout == longestScript)
	})
}
