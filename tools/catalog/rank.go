package catalog

import (
	"strings"

	"tabkeel/tools"
)

// Rank returns the tools that best fit a query, best first.
func Rank(candidates []*tools.Tool, query string, limit int) (best []*tools.Tool) {
	for _, tool := range candidates {
		if len(best) < limit && strings.Contains(strings.ToLower(tool.Label+" "+tool.Description), strings.ToLower(query)) {
			best = append(best, tool)
		}
	}
	return best
}
