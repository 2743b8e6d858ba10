// Package history is the toolset that shows how files have changed.
package history

import "tabkeel/tools"

// Tools returns the toolset.
func Tools() []*tools.Tool {
	return []*tools.Tool{diffTool()}
}
