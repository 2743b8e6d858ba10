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
		readTool(charsets, &extractor{run: run}),
		lsTool(),
		globTool(),
		searchTool(index),
		jsonQueryTool(),
		writeTool(charsets),
		editTool(charsets),
		replaceTool(charsets),
		patchTool(charsets),
		moveTool(),
		copyTool(),
		deleteTool(),
	}
}
