// Package code is the toolset that builds, runs and tests. The work is done by
// modules that load on first use.
package code

import (
	"tabkeel/tools"
	"tabkeel/tools/nearpath"
	"tabkeel/tools/task"
)

// Tools returns the toolset.
func Tools(run task.Run) []*tools.Tool {
	return []*tools.Tool{
		nearpath.Suggesting(buildTool(run)),
		nearpath.Suggesting(runJS(run)),
		nearpath.Suggesting(testTool(run)),
		nearpath.Suggesting(checkTool(run)),
		pythonTool(run),
	}
}
