package git

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
	"tabkeel/vfs"
)

// Author makes commits in a repository whose own config names nobody.
type Author struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

type commitArgs struct {
	Message string   `json:"message"`
	Paths   []string `json:"paths,omitempty" jsonschema:"minItems=1,maxItems=1000"`
}

type commitJob struct {
	Op, Message        string
	Paths, NotAccepted []string
	Author             *Author
}

func commitTool(run task.Run, author *Author) *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "git_commit",
		Description: "Commit all changed and new files, or those under paths. Takes only what the user has accepted. Runs no hooks.",
		Effect:      policy.Act, Toolset: "git", Target: commitTarget, Timeout: 10 * time.Minute,
	}, func(ctx context.Context, call *tools.Call, args commitArgs) (json.RawMessage, error) {
		roots, err := args.roots()
		if err != nil {
			return nil, err
		}
		for _, root := range append([]string{".git"}, roots...) {
			if err := call.Files.Check(vfs.Path{Store: vfs.Workspace, Name: root}, vfs.Read); err != nil {
				return nil, err
			}
		}
		if err := call.Files.Check(vfs.Path{Store: vfs.Workspace, Name: ".git"}, vfs.Write); err != nil {
			return nil, err
		}
		staged, err := call.Files.Changes()
		if err != nil {
			return nil, err
		}
		job := commitJob{Op: "commit", Message: args.Message, Paths: roots, Author: author}
		for _, change := range staged {
			job.NotAccepted = append(job.NotAccepted, change.Path)
		}
		return run(ctx, call, "git.wasm", job)
	})
}

func (a commitArgs) roots() (roots []string, err error) {
	if len(a.Paths) == 0 {
		return []string{"."}, nil
	}
	for _, given := range a.Paths {
		path, err := vfs.ParsePath(given)
		if err != nil {
			return nil, err
		}
		if path.Store != vfs.Workspace {
			return nil, tools.Fail(tools.InvalidArguments, given+" is not in the repository.", "Give paths in the workspace.")
		}
		roots = append(roots, path.Name)
	}
	return roots, nil
}

func commitTarget(_ context.Context, raw json.RawMessage) (string, error) {
	var args commitArgs
	if err := json.Unmarshal(raw, &args); err != nil {
		return "", err
	}
	roots, err := args.roots()
	if slices.Contains(roots, ".") {
		return "every changed, deleted and new file in the folder, except ignored and protected ones", nil
	}
	return "the changes on disk in " + strings.Join(roots, ", "), err
}
