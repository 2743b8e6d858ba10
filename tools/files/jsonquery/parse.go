// Package jsonquery runs a GJSON path strictly. gjson answers whatever it is
// asked, and takes what it does not understand for a key or a string. Here the
// path is parsed first and followed step by step, so that a mistake is an error.
package jsonquery

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

const form = `Write a filter as items.#(sum>100 && (paid=="no" || paid==null))#.id, with == != < <= > >= or % for a pattern with *. ` +
	`Add |# to count, |0 for the first, or .{id,sum} for some fields.`

type kind int

const (
	key      kind = iota // a member's name or an item's number
	count                // # at an end
	each                 // #. and #(…)#
	first                // #(…)
	modifier             // @reverse
	literal              // !"text"
	list                 // [a,b] and {a,b}
)

// place is where in a query a path stands, which settles what ends it.
type place int

const (
	atTop place = iota
	inList
	inCondition
)

type step struct {
	kind  kind
	place place
	// source is the step as it was written, and before is the path that leads to it.
	source, before string
	// piped says that the step takes the whole result so far, not each of its items.
	piped bool
	// name is a key without its escapes, or a modifier's name.
	name     string
	wildcard bool
	// keeps is nil for a step that takes every item.
	keeps   *condition
	members []member

	// tried and found count the values that the step was given, and those that it fitted.
	tried, found int
	// misfit is the first that it did not fit.
	misfit gjson.Result
}

type member struct {
	name string
	path []*step
}

type parser struct {
	query string
	at    int
	err   error
	// steps and comparisons hold all that was parsed, at any depth.
	steps       []*step
	comparisons []*comparison
}

func (p *parser) rest() string { return p.query[p.at:] }

func (p *parser) take(token string) bool {
	found := strings.HasPrefix(p.rest(), token)
	if found {
		p.at += len(token)
	}
	return found
}

func (p *parser) skipSpace() { p.at = len(p.query) - len(strings.TrimLeft(p.rest(), " \t\r\n")) }

// fail notes the first mistake, and ends the parse by skipping the rest.
func (p *parser) fail(expected string) {
	if p.err == nil {
		where := "at its end"
		if p.rest() != "" {
			where = fmt.Sprintf("at `%.40s`", p.rest())
		}
		p.err = tools.Fail(tools.InvalidArguments, fmt.Sprintf("The query needs %s %s.", expected, where), form)
	}
	p.at = len(p.query)
}

func (p *parser) path(in place) (steps []*step) {
	for start, piped := p.at, false; ; {
		s, from := &step{place: in, piped: piped, before: p.query[start:max(start, p.at-1)]}, p.at
		p.steps = append(p.steps, s)
		p.step(s)
		s.source, steps = strings.TrimSpace(p.query[from:p.at]), append(steps, s)
		if p.ends(in) {
			return steps
		}
		if piped = p.take("|"); !piped && !p.take(".") {
			p.fail("a . or a |")
			return steps
		}
	}
}

// ends reports whether a path stops here.
func (p *parser) ends(in place) bool {
	rest := strings.TrimLeft(p.rest(), " \t\r\n")
	switch {
	case rest == "":
		return true
	case in == inList:
		return strings.ContainsAny(rest[:1], ",]}")
	case in == inCondition:
		return strings.ContainsAny(rest[:1], "=!<>%&)]") || strings.HasPrefix(rest, "||") || p.joinsByWord("and") || p.joinsByWord("or")
	}
	return false
}

func (p *parser) step(s *step) {
	start := p.at
	switch {
	case p.take("#("):
		p.filter(s, ")")
	case p.take("#["):
		p.filter(s, "]")
	case p.take("["):
		p.list(s, "]")
	case p.take("{"):
		p.list(s, "}")
	case p.take("!") && p.takeJSON() != "":
		s.kind = literal
	default:
		p.at = start
		if !p.modifier(s) {
			p.key(s)
		}
		if strings.TrimSpace(p.query[start:p.at]) == "#" {
			if s.kind = count; strings.HasPrefix(p.rest(), ".") {
				s.kind = each
			}
		}
	}
}

func (p *parser) filter(s *step, closer string) {
	s.kind, s.keeps = first, p.either()
	if !p.take(closer) {
		p.fail("&&, || or " + closer)
	}
	if p.take("#") {
		s.kind = each
	}
}

func (p *parser) key(s *step) {
	var name []byte
	// A key may hold brackets of its own, as in "Price (USD)".
	for open := 0; p.at < len(p.query); p.at++ {
		c := p.query[p.at]
		if c == '.' || c == '|' || open == 0 && p.ends(s.place) {
			break
		}
		switch {
		case c == '\\' && p.at+1 < len(p.query):
			p.at++
		case c == '*' || c == '?':
			s.wildcard = true
		case c == '(' || c == '[':
			open++
		case (c == ')' || c == ']') && open > 0:
			open--
		}
		name = append(name, p.query[p.at])
	}
	s.name = string(name)
}

// modifier leaves alone a key such as @type.
func (p *parser) modifier(s *step) bool {
	rest, ok := strings.CutPrefix(p.rest(), "@")
	end := strings.IndexAny(rest+".", ":.|,)]}=!<>%& ")
	if !ok || !gjson.ModifierExists(rest[:end], nil) {
		return false
	}
	s.kind, s.name, p.at = modifier, rest[:end], p.at+1+end
	if !p.take(":") || strings.IndexAny(p.rest(), `{["`) == 0 && p.takeJSON() != "" {
		return true
	}
	for !p.ends(s.place) && p.rest()[0] != '|' {
		if strings.IndexAny(p.rest(), "([{") == 0 {
			p.fail("a plain name after @" + s.name + ":, and a | before the rest,")
			break
		}
		p.at++
	}
	return true
}

// takeJSON takes the JSON value that comes next, if one does.
func (p *parser) takeJSON() string {
	var value json.RawMessage
	if decoder := json.NewDecoder(strings.NewReader(p.rest())); decoder.Decode(&value) == nil {
		p.at += int(decoder.InputOffset())
	}
	return string(value)
}

func (p *parser) list(s *step, closer string) {
	s.kind = list
	for p.skipSpace(); !p.take(closer); p.skipSpace() {
		if len(s.members) > 0 && !p.take(",") {
			p.fail("a comma or " + closer)
			return
		}
		p.skipSpace()
		var m member
		if strings.IndexAny(p.rest(), `"'`) == 0 {
			m.name = p.quoted()
			if p.skipSpace(); !p.take(":") {
				p.fail(`a colon, as in {"name":path},`)
			}
			p.skipSpace()
		}
		m.path = p.path(inList)
		if last := m.path[len(m.path)-1]; m.name == "" {
			if m.name = "_"; last.kind == key {
				m.name = last.name
			} else if last.kind == modifier {
				m.name = "@" + last.name
			}
		}
		s.members = append(s.members, m)
	}
}

// quoted takes a string in either kind of quotes, with JSON's escapes.
func (p *parser) quoted() string {
	rest, inJSON := p.rest(), []byte{'"'}
	for i := 1; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == rest[0]:
			var s string
			if json.Unmarshal(append(inJSON, '"'), &s) != nil {
				p.fail(`a string with JSON's escapes, such as \\ for a backslash,`)
				return ""
			}
			p.at += i + 1
			return s
		case strings.HasPrefix(rest[i:], `\'`):
			inJSON, i = append(inJSON, '\''), i+1
		case c == '\\' && i+1 < len(rest):
			inJSON, i = append(inJSON, c, rest[i+1]), i+1
		case c == '"':
			inJSON = append(inJSON, '\\', c)
		default:
			inJSON = append(inJSON, c)
		}
	}
	p.fail("a closing quote for the string")
	return ""
}
