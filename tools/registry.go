package tools

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"tabkeel/tools/policy"
)

// MostListed is the most outside tools whose definitions go into a request.
const MostListed = 16

const (
	// Catalog is the toolset that stands in for outside tools when they are many.
	Catalog = "catalog"
	// Forwarder is the tool that calls another by name.
	Forwarder = "tool_call"
)

// Forward is the arguments of Forwarder.
type Forward struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// portableName is what every vendor takes as a tool's name.
var portableName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// Registry holds the tools of one agent. They may come and go during a run.
type Registry struct {
	mu sync.RWMutex
	// order keeps the list that a model sees stable, which its cache needs.
	order   []*Tool
	byName  map[string]*Tool
	outside int
	// crowded never goes back, so that the model's list stays the same from then on.
	crowded bool
	lean    bool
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
	if tool.Toolset == "" {
		r.outside++
		r.crowded = r.crowded || r.outside > MostListed
	}
	return nil
}

// Remove takes tools away. A call to one that is running goes on.
func (r *Registry) Remove(tools ...*Tool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, tool := range tools {
		if r.byName[tool.Name] == tool {
			delete(r.byName, tool.Name)
			if tool.Toolset == "" {
				r.outside--
			}
		}
	}
	r.order = slices.DeleteFunc(r.order, func(tool *Tool) bool { return r.byName[tool.Name] != tool })
}

// Get returns the tool of that name, or else the only one with that label, or nil.
func (r *Registry) Get(name string) *Tool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	found := r.byName[name]
	if found != nil || name == "" {
		return found
	}
	for _, tool := range r.order {
		if tool.Label == name {
			if found != nil {
				return nil
			}
			found = tool
		}
	}
	return found
}

// List returns the tools that exist in a mode, oldest first.
func (r *Registry) List(mode policy.Mode) []*Tool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.DeleteFunc(slices.Clone(r.order), func(tool *Tool) bool {
		return !mode.Permits(tool.Effect) || tool.Toolset == Catalog && !r.crowded && !r.lean
	})
}

// SetLean says whether the model is shown only some built-in tools, and so needs the catalog for the rest.
func (r *Registry) SetLean(lean bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lean = lean
}

// Lean reports what SetLean was last told.
func (r *Registry) Lean() bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.lean
}

// Crowded reports whether there have been more than MostListed outside tools.
func (r *Registry) Crowded() bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.crowded
}
