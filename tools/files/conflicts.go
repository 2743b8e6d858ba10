package files

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs/staging"
)

const (
	// conflictsListed is the most that a result names.
	conflictsListed = 20
	conflictHint    = `Only the staged side of these files was looked at. diff shows the disk's side, and restore with id "disk" starts a file again from it.`
)

// reportingConflicts makes a tool say which staged files it saw without the edits that they have had on disk.
func reportingConflicts(tool *tools.Tool) *tools.Tool {
	run := tool.Run
	tool.Run = func(ctx context.Context, call *tools.Call) (any, error) {
		data, err := run(ctx, call)
		found := staging.Of(call.Files).Conflicts()
		if len(found) == 0 || ctx.Err() != nil {
			return data, err
		}
		listed := found[:min(len(found), conflictsListed)]
		if err != nil {
			failure := *tools.AsError(err)
			for _, c := range listed {
				failure.Message += fmt.Sprintf(" %s is in conflict: %s", c.Path, c.Reason)
			}
			failure.Hint += " " + conflictHint
			return nil, &failure
		}
		result, err := tools.Encode(data)
		if err != nil {
			return nil, err
		}
		report, err := tools.Encode(struct {
			Conflicts []staging.Conflict `json:"conflicts"`
			More      int                `json:"moreConflicts,omitempty"`
			Hint      string             `json:"conflictHint"`
		}{listed, len(found) - len(listed), conflictHint})
		return json.RawMessage(strings.TrimSuffix(string(report), "}") + "," + string(result[1:])), err
	}
	return tool
}
