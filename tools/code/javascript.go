package code

import (
	"context"
	"encoding/json"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
)

type runJSArgs struct {
	Code    string `json:"code,omitempty"`
	Path    string `json:"path,omitempty" jsonschema_description:"A file to run instead of code"`
	Timeout int    `json:"timeout,omitempty" jsonschema:"minimum=1,maximum=300" jsonschema_description:"Seconds, default 30"`
}

func runJS(run task.Run) *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "run_js",
		Description: "Run JS or TS in a sandbox and return what it prints. Has top-level await, workspace imports, node:fs/promises and node:path; no network or sync fs.",
		Effect:      policy.Read,
		Toolset:     "code",
		// The page keeps the program's own clock, so that a timeout keeps the output. This one also covers loading.
		Timeout: 7 * time.Minute,
	}, func(ctx context.Context, call *tools.Call, args runJSArgs) (json.RawMessage, error) {
		if (args.Code == "") == (args.Path == "") {
			return nil, tools.Fail(tools.InvalidArguments, "run_js takes either code or path.", "Give exactly one of them.")
		}
		return run(ctx, call, "code.js", struct {
			Op string `json:"op"`
			runJSArgs
		}{"run", args})
	})
}
