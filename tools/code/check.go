package code

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
	"tabkeel/vfs"
	"tabkeel/vfs/listing"
)

type checkArgs struct {
	Path string `json:"path,omitempty" jsonschema_description:"A file, folder or tsconfig; default all"`
}

// checkPlan says what to check, by paths in the workspace.
type checkPlan struct {
	Op      string   `json:"op"`
	Configs []string `json:"configs"`
	// Sources are checked even if no config takes them in.
	Sources []string `json:"sources"`
}

func checkTool(run task.Run) *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "check",
		Description: "Report TypeScript's errors, as tsc would.",
		Effect:      policy.Read,
		Toolset:     "code",
		// The page keeps the compiler's own clock. This one also covers loading.
		Timeout: 7 * time.Minute,
	}, func(ctx context.Context, call *tools.Call, args checkArgs) (checkReport, error) {
		plan, scope, err := planCheck(call.Files, args.Path)
		if err != nil {
			return checkReport{}, err
		}
		data, err := run(ctx, call, "code.js", plan)
		if err != nil {
			return checkReport{}, err
		}
		var found checked
		if err := json.Unmarshal(data, &found); err != nil {
			return checkReport{}, err
		}
		report := reportTypes(found, scope)
		if report.Files+report.Total == 0 {
			return report, tools.Fail(tools.NotFound, "Nothing was checked: no tsconfig.json takes in a file there.", "Set path to a file, or to another tsconfig.")
		}
		return report, nil
	})
}

// planCheck finds the projects that name belongs to, and the file or folder whose errors are asked for.
func planCheck(view *vfs.View, name string) (plan checkPlan, scope string, err error) {
	plan.Op = "check"
	asked, err := view.Locate(name)
	if err != nil {
		return plan, "", err
	}
	info, err := view.Stat(asked)
	if err != nil {
		return plan, "", err
	}
	folder := asked
	switch extension := path.Ext(asked.Name); {
	case asked.Store != vfs.Workspace:
		return plan, "", tools.Fail(tools.InvalidArguments, "Only the workspace can be checked.", "Copy the file into it.")
	case info.IsDir():
	case extension == ".json":
		plan.Configs = []string{asked.Name}
		return plan, ".", nil
	case !slices.Contains(strings.Fields(".ts .tsx .mts .cts .js .jsx .mjs .cjs"), extension):
		return plan, "", tools.Fail(tools.InvalidArguments, asked.Name+" is not TypeScript or JavaScript.", "Use build for a component or a stylesheet.")
	default:
		folder, plan.Sources = asked.Dir(), []string{asked.Name}
	}
	if config := nearestConfig(view, folder); config != "" {
		plan.Configs = []string{config}
	} else if info.IsDir() {
		if plan.Configs, err = filesUnder(view, folder, "{ts,js}config.json"); plan.Configs == nil && err == nil {
			plan.Sources, err = filesUnder(view, folder, "*.{ts,tsx,mts,cts}")
		}
	}
	if plan.Configs == nil && plan.Sources == nil && err == nil {
		err = tools.Fail(tools.NotFound, "Nothing was checked: there is no tsconfig.json and no TypeScript file.", "To check a JavaScript file, set path to it.")
	}
	return plan, asked.Name, err
}

func nearestConfig(view *vfs.View, folder vfs.Path) string {
	for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
		if _, err := view.Stat(folder.Child(name)); err == nil {
			return folder.Child(name).Name
		}
	}
	if folder.Name == "." {
		return ""
	}
	return nearestConfig(view, folder.Dir())
}

// filesUnder leaves out what git ignores, and packages.
func filesUnder(view *vfs.View, folder vfs.Path, glob string) (names []string, err error) {
	listed, err := listing.Files(view, folder, listing.Options{Glob: glob, NoPackages: true})
	for _, entry := range listed.Entries {
		names = append(names, entry.Path.Name)
	}
	return names, err
}
