package tools

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"tabkeel/tools/policy"
)

// portableName is what every vendor takes as a tool's name.
var portableName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// Registry holds the tools of one agent. They may come and go during a run.
type Registry struct {
	mu sync.RWMutex
	// order keeps the list that a model sees stable, which its cache needs.
	order  []*Tool
	byName map[string]*Tool
}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry { return &Registry{byName: map[string]*Tool{}} }

// Add registers a tool. It never replaces one.
func (r *Registry) Add(tool *Tool) error {
	if !portableName.MatchString(tool.Name) {
		return Fail(InvalidArguments, fmt.Sprintf("%q is not a valid tool name.", tool.Name),
			"Use a letter, then up to 63 letters, digits, _ or -.")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byName[tool.Name] != nil {
		return Fail(Conflict, fmt.Sprintf("There is already a tool named %q.", tool.Name), "Give the new tool another name.")
	}
	tool.resolved = sync.OnceValues(tool.resolve)
	r.byName[tool.Name] = tool
	r.order = append(r.order, tool)
	return nil
}

// Remove takes a tool away. A call to it that is running goes on.
func (r *Registry) Remove(tool *Tool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byName[tool.Name] == tool {
		delete(r.byName, tool.Name)
		r.order = slices.DeleteFunc(r.order, func(other *Tool) bool { return other == tool })
	}
}

// Get returns the tool of that name, or nil.
func (r *Registry) Get(name string) *Tool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.byName[name]
}

// List returns the tools that exist in a mode, oldest first.
func (r *Registry) List(mode policy.Mode) []*Tool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.DeleteFunc(slices.Clone(r.order), func(tool *Tool) bool { return !mode.Permits(tool.Effect) })
}
