package code

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
)

const esbuildModule = "esbuild.wasm"

type buildArgs struct {
	Entry string `json:"entry"`
}

func buildTool(run task.Run) *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "build",
		Description: "Bundle an HTML, JS, TS or CSS file with its imports, and report errors. Writes nothing. Does not check types.",
		Effect:      policy.Read,
		Toolset:     "code",
		// The first call also downloads esbuild.
		Timeout: 3 * time.Minute,
	}, func(ctx context.Context, call *tools.Call, args buildArgs) (json.RawMessage, error) {
		entry, err := call.Files.Locate(args.Entry)
		if err != nil {
			return nil, err
		}
		info, err := call.Files.Stat(entry)
		if err != nil {
			return nil, err
		}
		if info.IsDir() {
			return nil, tools.Fail(tools.InvalidArguments, entry.String()+" is a folder.", "Name the file that the program starts from, such as index.html or src/main.ts.")
		}
		report, err := run(ctx, call, "build.js", map[string]string{"op": "build", "entry": entry.String()})
		if hint := limitIn(strings.ReplaceAll(gjson.GetBytes(report, "errors.#.message").Raw, `\"`, `"`), bundlerLimits); hint != "" && call.ByModel {
			quoted, _ := tools.Encode(hint) // A string always encodes.
			report = json.RawMessage(`{"hint":` + string(quoted) + "," + string(report[1:]))
		}
		return report, err
	})
}
