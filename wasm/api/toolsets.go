package api

import (
	"fmt"
	"slices"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/catalog"
	"tabkeel/tools/code"
	"tabkeel/tools/files"
	"tabkeel/tools/git"
	"tabkeel/tools/history"
)

type toolset struct {
	name      string
	byDefault bool
	tools     func(*runtime) []*tools.Tool
}

// toolsets lists the built-in tools in the order that a model sees them.
func toolsets() []toolset {
	return []toolset{
		{"files", true, func(r *runtime) []*tools.Tool { return files.Tools(r.index, r.platform.Charsets, r.runTask) }},
		{"history", true, func(*runtime) []*tools.Tool { return history.Tools() }},
		{"agent", true, func(r *runtime) []*tools.Tool { return append(r.agentTools(), r.subagentTools()...) }},
		{"code", false, func(r *runtime) []*tools.Tool { return code.Tools(r.runTask) }},
		{"git", false, func(r *runtime) []*tools.Tool { return git.Tools(r.runTask, r.gitAuthor) }},
		{"web", false, (*runtime).webTools},
		{"page", false, (*runtime).pageTools},
		{tools.Catalog, true, func(r *runtime) []*tools.Tool { return catalog.Tools(r.registry.Lean) }},
	}
}

// addToolsets registers the named toolsets, or the default ones for nil.
func (r *runtime) addToolsets(chosen []string) error {
	var known []string
	for _, set := range toolsets() {
		// The catalog is no choice: it shows itself when outside tools need it.
		if set.name != tools.Catalog {
			known = append(known, set.name)
			if !slices.Contains(chosen, set.name) && (chosen != nil || !set.byDefault) {
				continue
			}
		}
		for _, tool := range set.tools(r) {
			if set.name == "files" && slices.Contains(chosen, "code") {
				code.CheckSyntax(tool, r.runTask)
			}
			if err := r.registry.Add(tool); err != nil {
				return err
			}
		}
	}
	for _, name := range chosen {
		if !slices.Contains(known, name) {
			return invalid(fmt.Sprintf("There is no toolset %q.", name), "Use any of: "+strings.Join(known, ", ")+".")
		}
	}
	return nil
}
