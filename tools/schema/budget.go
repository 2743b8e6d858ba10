package schema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// A schema can refer to itself without end, or branch at every level.
const (
	maxDepth = 500
	maxSteps = 2_000_000
	// bytesPerStep prices the text that the library quotes in an error.
	bytesPerStep = 100
	// freeDepth is how many copies of the one error that ends a check go uncounted.
	freeDepth = 8
	// namesPerStep prices its look for each property that a schema names.
	namesPerStep = 10
)

// budget counts the most work that the library could do before it starts, since nothing can stop it after.
type budget struct {
	*Schema
	steps int
}

func (b *budget) exhausted() bool { return b.steps > maxSteps }

// charge adds the work of checking value against node. In a trial the library
// goes on after a misfit, so any step there may write an error, which each level
// up to the outermost trial copies. copies counts those levels.
func (b *budget) charge(node, value any, depth, copies int) {
	keywords := asObject(node)
	if b.steps++; depth >= maxDepth {
		b.steps += maxSteps
	}
	items, _ := value.([]any)
	b.steps += len(items) + len(asObject(value))
	for _, keyword := range []string{"properties", "patternProperties", "dependencies", "dependentSchemas"} {
		b.steps += len(asObject(keywords[keyword])) / namesPerStep
	}
	if copies > 0 || depth > freeDepth {
		quoted := fmt.Sprint(value, keywords["enum"], keywords["const"], keywords["required"], keywords["pattern"])
		b.steps += max(copies, 1) * (2 + len(quoted)/bytesPerStep)
	}
	for _, p := range b.parts(keywords, value) {
		if b.exhausted() {
			return
		}
		switch {
		case p.keyword == "if" || p.keyword == "not":
			b.charge(p.node, p.value, depth+1, 1) // These drop the error, so the levels above copy nothing.
		case copies > 0 || p.trial():
			b.charge(p.node, p.value, depth+1, copies+1)
		default:
			b.charge(p.node, p.value, depth+1, 0)
		}
	}
}

// part is a subschema with what it applies to: a value, or its member at path.
type part struct {
	keyword, path string
	node, value   any
}

// trial reports whether the whole may fit though this part does not.
func (p part) trial() bool {
	return slices.Contains([]string{"anyOf", "oneOf", "not", "if", "contains"}, p.keyword)
}

func (s *Schema) parts(keywords object, value any) (all []part) {
	add := func(keyword, path string, node, value any) {
		if node != nil {
			all = append(all, part{keyword, path, node, value})
		}
	}
	first, rest := itemSchemas(keywords)
	items, _ := value.([]any)
	for i, item := range items {
		node := rest
		if i < len(first) {
			node = first[i]
		}
		add("items", "."+strconv.Itoa(i), node, item)
		add("contains", "", keywords["contains"], item)
	}
	members, dependent := asObject(value), dependents(keywords, "dependentSchemas")
	for _, name := range slices.Sorted(maps.Keys(members)) {
		path := "." + clip(name)
		node, known := asObject(keywords["properties"])[name]
		add("propertyNames", path, keywords["propertyNames"], name)
		add("properties", path, node, members[name])
		for text, node := range asObject(keywords["patternProperties"]) {
			if pattern := s.patterns[text]; pattern == nil {
				known = true
			} else if pattern.MatchString(name) {
				known = true
				add("patternProperties", path, node, members[name])
			}
		}
		if !known {
			add("additionalProperties", path, keywords["additionalProperties"], members[name])
		}
		add("dependentSchemas", "", dependent[name], value)
	}
	add("$ref", "", s.follow(keywords["$ref"]), value)
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, node := range asList(keywords[keyword]) {
			add(keyword, "", node, value)
		}
	}
	for _, keyword := range []string{"not", "if", "then", "else"} {
		add(keyword, "", keywords[keyword], value)
	}
	return all
}
