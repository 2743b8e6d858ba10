package jsonquery

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

const maxNamedKeys = 50

// account looks back on a run. A step or a comparison that fitted nothing that
// it was given is a mistake, and one that fitted only some gets a note.
func (p *parser) account() (notes []string, err error) {
	for _, s := range p.steps {
		switch {
		case s.found == s.tried:
		case s.found == 0 && s.place != inList:
			return nil, p.nothingFits(s)
		case s.place != inCondition:
			notes = append(notes, fmt.Sprintf("%s is absent from %d of %d values, and left out there.", s.source, s.tried-s.found, s.tried))
		}
		if s.kind == list && s.tried > 0 && len(s.members) > 0 && !slices.ContainsFunc(s.members, member.fits) {
			path := s.members[0].path
			return nil, p.nothingFits(path[slices.IndexFunc(path, (*step).fitsNothing)])
		}
	}
	for _, c := range p.comparisons {
		switch {
		case c.unlike > 0 && c.compared == 0:
			return nil, tools.Fail(tools.InvalidArguments, fmt.Sprintf("%s cannot be decided for values such as %.80s.", c.source, c.example.Raw),
				`Compare numbers with a number, and text or year-first dates with a string. Look into an array with #(tags.#(=="a"))#.`)
		case c.unlike > 0 && c.orders():
			notes = append(notes, fmt.Sprintf("%s cannot be decided for %d values, such as %.80s. It counts as false there.", c.source, c.unlike, c.example.Raw))
		}
	}
	return notes, nil
}

func (s *step) fitsNothing() bool { return s.tried > 0 && s.found == 0 }
func (m member) fits() bool       { return !slices.ContainsFunc(m.path, (*step).fitsNothing) }

func (p *parser) nothingFits(s *step) error {
	where := s.before
	switch {
	case s.place != atTop || strings.Contains(s.before, "#."), strings.HasSuffix(s.before, "#") && !s.piped:
		where = "The first value that " + s.source + " was tried on"
	case where == "":
		where = "The top level"
	}
	hint := fmt.Sprintf("%s is %s.", where, describe(s.misfit))
	switch {
	case strings.IndexAny(p.query, "$.") == 0 || s.place == atTop && strings.Contains(s.name, "["):
		hint += " Queries are GJSON, not jq or JSONPath: write items.0.name or items.#.name."
	case s.kind == key && strings.HasPrefix(s.name, "@") && s.place != inCondition:
		hint += " The modifiers are @keys, @values, @reverse, @flatten, @join, @group, @dig, @tostr and @fromstr. None sorts or adds up."
	case s.place != atTop || strings.ContainsAny(p.query, "#("):
		hint += " " + form
	}
	return tools.Fail(tools.NotFound, fmt.Sprintf("nothing matches %q in %q", s.source, p.query), hint)
}

func describe(value gjson.Result) string {
	switch {
	case value.IsObject():
		return "an object with " + keysOf(value)
	case value.IsArray():
		description := fmt.Sprintf("an array of %d items, numbered from 0", value.Get("#").Int())
		if first := value.Get("0"); first.IsObject() {
			description += "; the first has " + keysOf(first)
		}
		return description
	}
	return "a single value, with nothing inside it"
}

// keysOf lists an object's keys as a query has to spell them.
func keysOf(object gjson.Result) string {
	var keys []string
	count := 0
	object.ForEach(func(key, _ gjson.Result) bool {
		if count++; count <= maxNamedKeys {
			keys = append(keys, fmt.Sprintf("%.80s", gjson.Escape(key.Str)))
		}
		return true
	})
	if count == 0 {
		return "no keys"
	}
	if count > maxNamedKeys {
		keys = append(keys, "and "+strconv.Itoa(count-maxNamedKeys)+" more")
	}
	return "the keys " + strings.Join(keys, ", ")
}
