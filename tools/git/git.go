// Package git is the toolset for the folder's own repository. The work is done by
// a module that loads on first use.
package git

import (
	"tabkeel/tools"
	"tabkeel/tools/task"
)

// Tools returns the toolset. author may be nil.
func Tools(run task.Run, author *Author) []*tools.Tool {
	return []*tools.Tool{
		statusTool(run),
		diffTool(run),
		logTool(run),
		commitTool(run, author),
	}
}
