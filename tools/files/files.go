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
		suggestingPaths(readTool(charsets, &extractor{run: run})),
		suggestingPaths(lsTool()),
		globTool(),
		suggestingPaths(searchTool(index)),
		suggestingPaths(jsonQueryTool()),
		writeTool(charsets),
		suggestingPaths(editTool(charsets)),
		replaceTool(charsets),
		patchTool(charsets),
		moveTool(),
		copyTool(),
		deleteTool(),
	}
}
