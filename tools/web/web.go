package web

import (
	"context"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
	"tabkeel/vfs"
)

// Config is what web_fetch and web_search work with.
type Config struct {
	Run  task.Run
	Log  Log
	URLs policy.URLParser
	// Files opens a view without a guard, since no tool may write checkpoints through its own.
	Files func(context.Context) *vfs.View
	// SearchHost is the origin of the page, if that answers searches itself.
	SearchHost string
	SearXNG    string
	// Browser is nil without the option web.browser.
	Browser Browser
}

// Tools returns web_fetch, and web_search if anything can answer it.
func Tools(config Config) []*tools.Tool {
	offered := []*tools.Tool{fetchTool(config)}
	if config.SearchHost != "" || config.SearXNG != "" || config.Browser != nil {
		offered = append(offered, searchTool(config))
	}
	return offered
}
