package outside

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"tabkeel/tools"
)

// MaxTools is the most tools that one source may offer.
const MaxTools = 10_000

// Offer is a tool that a source has now.
type Offer struct {
	// Key tells it from the source's other tools, also from one of the same name in another frame.
	Key        string
	Definition Definition
	Origin     string
	Execute    Execute
	// ThirdParty says that the definition is a stranger's.
	ThirdParty bool
}

// Status says how a source is doing.
type Status struct {
	Kind  string `json:"kind" jsonschema:"enum=webmcp,enum=mcp,enum=plugin"`
	Name  string `json:"name"`
	Tools int    `json:"tools"`
	// Problems say why the source is down, or why some of its tools are not offered.
	Problems []string `json:"problems"`
}

// Source keeps a registry in step with a page, a server or a plugin.
type Source struct {
	kind, name string
	registry   *tools.Registry
	onChange   func()

	mu      sync.Mutex
	entries map[string]*entry
	owned   map[*tools.Tool]bool
	refused []string
	down    string
}

type entry struct {
	tool *tools.Tool
	// execute, guarded by the source's mu, is the latest offer's.
	execute Execute
}

// NewSource returns a source with no tools yet.
func NewSource(registry *tools.Registry, kind, name string, onChange func()) *Source {
	return &Source{kind: kind, name: name, registry: registry, onChange: onChange}
}

// Replace makes offers the source's tools. One that has not changed keeps its
// name and its place, so that the model's cache holds.
func (s *Source) Replace(offers []Offer) {
	s.mu.Lock()
	var refused []string
	if len(offers) > MaxTools {
		refused, offers = []string{fmt.Sprintf("Only the first %d of its %d tools are offered.", MaxTools, len(offers))}, offers[:MaxTools]
	}
	next := map[string]*entry{}
	var fresh []Offer
	for _, offer := range offers {
		if old := s.entries[offer.key()]; old != nil && old.tool.Fingerprint == offer.fingerprint() {
			old.execute, next[offer.key()] = offer.Execute, old
			delete(s.entries, offer.key())
		} else {
			fresh = append(fresh, offer)
		}
	}
	var gone []*tools.Tool
	for _, old := range s.entries {
		gone = append(gone, old.tool)
	}
	s.registry.Remove(gone...)
	changed := len(gone) > 0
	// Tools whose own names will do go first, so that no mapped name takes one of theirs.
	sort.SliceStable(fresh, func(i, j int) bool { return fresh[i].mapped() < fresh[j].mapped() })
	for _, offer := range fresh {
		if next[offer.key()] != nil {
			refused = append(refused, fmt.Sprintf("%q is listed twice; the first is used.", offer.Definition.Name))
		} else if added, err := s.add(offer); err != nil {
			refused = append(refused, err.Error())
		} else {
			next[offer.key()], changed = added, true
		}
	}
	changed = changed || !slices.Equal(refused, s.refused)
	s.entries, s.refused, s.owned = next, refused, map[*tools.Tool]bool{}
	for _, kept := range next {
		s.owned[kept.tool] = true
	}
	s.mu.Unlock()
	if changed {
		s.onChange()
	}
}

func (s *Source) add(offer Offer) (*entry, error) {
	added := &entry{execute: offer.Execute}
	tool, err := New(offer.Definition, s.kind, offer.Origin, func(ctx context.Context, call *tools.Call) (json.RawMessage, error) {
		s.mu.Lock()
		execute := added.execute
		s.mu.Unlock()
		return execute(ctx, call)
	})
	if err != nil {
		return nil, err
	}
	added.tool, tool.ThirdParty = tool, offer.ThirdParty
	// The prefix is not "page", which would pass for one of the built-in page tools.
	prefix := cmp.Or(map[string]string{"webmcp": "app"}[s.kind], s.name)
	own := tool.Name
	for attempt := 1; s.registry.Add(tool) != nil; attempt++ {
		tool.Name = portable(prefix + "_" + own)
		if attempt > 1 {
			digest := sha256.Sum256(fmt.Append(nil, offer.Origin, offer.key(), attempt))
			tool.Name = tool.Name[:min(len(tool.Name), 57)] + "_" + hex.EncodeToString(digest[:3])
		}
	}
	return added, nil
}

// Has reports whether a tool is one of this source's.
func (s *Source) Has(tool *tools.Tool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.owned[tool]
}

// Report says that the source cannot be reached or, with nil, that it can.
func (s *Source) Report(err error) {
	down := ""
	if err != nil {
		failure := tools.AsError(err)
		down = failure.Message + " " + failure.Hint
	}
	s.mu.Lock()
	changed := s.down != down
	s.down = down
	s.mu.Unlock()
	if changed {
		s.onChange()
	}
}

// Status says how the source is doing.
func (s *Source) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	problems := append([]string{}, s.refused...)
	if s.down != "" {
		problems = slices.Insert(problems, 0, s.down)
	}
	return Status{s.kind, s.name, len(s.entries), problems}
}

func (o Offer) key() string { return cmp.Or(o.Key, o.Definition.Name) }

func (o Offer) fingerprint() string { return o.Definition.fingerprint(o.Origin) }

func (o Offer) mapped() int {
	if portable(o.Definition.Name) == o.Definition.Name {
		return 0
	}
	return 1
}

func (d Definition) fingerprint(origin string) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", origin, d.Name, d.Description, []byte(d.InputSchema), []byte(d.Annotations)))
	return hex.EncodeToString(digest[:])
}

// portable turns any name into one that every vendor takes.
func portable(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] < 'A' || name[0] == '_' {
		name = "tool_" + name
	}
	return name[:min(len(name), 64)]
}
