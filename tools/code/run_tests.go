package code

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
	"tabkeel/vfs"
	"tabkeel/vfs/listing"
)

const (
	testGlob     = "*.{test,spec}.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"
	maxTestFiles = 500
)

type testArgs struct {
	Path string `json:"path,omitempty" jsonschema_description:"A file or folder; default all"`
}

func testTool(run task.Run) *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "test",
		Description: "Run *.test.* and *.spec.* files in run_js's sandbox. Supports node:test, node:assert and basic Vitest.",
		Effect:      policy.Read,
		Toolset:     "code",
		// The page keeps each file's own clock. This one covers them all, and loading.
		Timeout: 10 * time.Minute,
	}, func(ctx context.Context, call *tools.Call, args testArgs) (testReport, error) {
		paths, unreadable, err := findTests(call.Files, args.Path)
		if err != nil {
			return testReport{}, err
		}
		data, err := run(ctx, call, "code.js", map[string]any{"op": "test", "paths": paths})
		if err != nil {
			return testReport{}, err
		}
		var ran struct{ Files []testFile }
		if err := json.Unmarshal(data, &ran); err != nil {
			return testReport{}, err
		}
		for _, folder := range unreadable {
			fault := &testFault{Message: "This folder could not be listed, so any tests in it did not run."}
			ran.Files = append(ran.Files, testFile{Path: folder.String(), Error: fault})
		}
		return reportTests(ran.Files), nil
	})
}

// findTests lists the test files under name. A file that is named is a test
// file, whatever it is called.
func findTests(view *vfs.View, name string) (paths []string, unreadable []vfs.Path, err error) {
	root, err := view.Locate(name)
	if err != nil {
		return nil, nil, err
	}
	info, err := view.Stat(root)
	if err != nil {
		return nil, nil, err
	}
	if !info.IsDir() {
		return []string{root.String()}, nil, nil
	}
	listed, err := listing.Files(view, root, listing.Options{Glob: testGlob})
	if err != nil && !errors.Is(err, vfs.ErrTooLarge) {
		return nil, nil, err
	}
	inPackage := func(path vfs.Path) bool {
		below := strings.TrimPrefix(path.String(), root.String()+"/")
		return slices.Contains(strings.Split(below, "/"), "node_modules")
	}
	for _, entry := range listed.Entries {
		if !inPackage(entry.Path) {
			paths = append(paths, entry.Path.String())
		}
	}
	switch {
	case err != nil || len(paths) > maxTestFiles:
		message := fmt.Sprintf("There is too much here for one run, which takes up to %d test files.", maxTestFiles)
		return nil, nil, tools.Fail(tools.TooLarge, message, "Set path to a folder further down.")
	case len(paths) == 0:
		return nil, nil, tools.Fail(tools.NotFound, "No test ran: no file matches "+testGlob+".",
			"Write a test, or set path to a test file that has another name or is ignored by git.")
	}
	return paths, slices.DeleteFunc(listed.Unreadable, inPackage), nil
}
