// Package files is the toolset that reads, searches and changes files.
package files

import (
	"tabkeel/tools"
	"tabkeel/tools/task"
	"tabkeel/vfs/search"
	"tabkeel/vfs/text"
)

// Tools returns the toolset.
func Tools(index *search.Index, charsets text.Charsets, run task.Run) []*tools.Tool {
	return []*tools.Tool{
		reportingConflicts(suggestingPaths(readTool(charsets, &extractor{run: run}))),
		suggestingPaths(lsTool()),
		globTool(),
		reportingConflicts(suggestingPaths(searchTool(index, charsets))),
		reportingConflicts(suggestingPaths(jsonQueryTool())),
		reportingConflicts(writeTool(charsets)),
		reportingConflicts(suggestingPaths(editTool(charsets))),
		reportingConflicts(replaceTool(charsets)),
		reportingConflicts(patchTool(charsets)),
		moveTool(),
		reportingConflicts(copyTool()),
		deleteTool(),
	}
}
