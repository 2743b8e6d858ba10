package outside

import (
	"slices"
	"sync"

	"tabkeel/tools"
)

// Sources are all the sources of one registry.
type Sources struct {
	Registry *tools.Registry
	// OnChange is told when tools have come, gone or changed, or a source has a new status.
	OnChange func()

	mu  sync.Mutex
	all []*Source
}

// Add returns a new source with no tools yet.
func (s *Sources) Add(kind, name string) *Source {
	source := NewSource(s.Registry, kind, name, s.OnChange)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, source)
	return source
}

// Drop removes a source with its tools.
func (s *Sources) Drop(source *Source) {
	source.Replace(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = slices.DeleteFunc(s.all, func(other *Source) bool { return other == source })
}

// Statuses says how each source is doing.
func (s *Sources) Statuses() (statuses []Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, source := range s.all {
		statuses = append(statuses, source.Status())
	}
	return statuses
}
