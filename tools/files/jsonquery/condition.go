package jsonquery

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// condition is a comparison, or else joins its parts.
type condition struct {
	comparison *comparison
	parts      []*condition
	// all is true for && and false for ||.
	all     bool
	negated bool
}

func (p *parser) either() *condition { return p.joined(false, "||", "or", p.both) }
func (p *parser) both() *condition   { return p.joined(true, "&&", "and", p.single) }

func (p *parser) joined(all bool, sign, word string, part func() *condition) *condition {
	c := &condition{all: all}
	for {
		c.parts = append(c.parts, part())
		byWord := p.joinsByWord(word)
		if p.skipSpace(); byWord {
			p.at += len(word)
		} else if !p.take(sign) {
			return c
		}
	}
}

// joinsByWord reports whether "and" or "or" comes next, between spaces.
func (p *parser) joinsByWord(word string) bool {
	rest := strings.TrimLeft(p.rest(), " ")
	before := p.query[:len(p.query)-len(rest)]
	return strings.HasSuffix(before, " ") && len(rest) > len(word) && strings.EqualFold(rest[:len(word)+1], word+" ")
}

func (p *parser) single() *condition {
	switch p.skipSpace(); {
	case p.take("("):
		c := p.either()
		if !p.take(")") {
			p.fail("&&, || or )")
		}
		return c
	case !strings.HasPrefix(p.rest(), "!=") && !strings.HasPrefix(p.rest(), "!%") && p.take("!"):
		return &condition{parts: []*condition{p.single()}, negated: true}
	}
	c, start := new(comparison), p.at
	if !p.ends(inCondition) {
		c.path = p.path(inCondition)
	}
	p.skipSpace()
	for _, operator := range []string{"===", "!==", "==", "!=", "<=", ">=", "!%", "=", "<", ">", "%"} {
		if p.take(operator) {
			c.operator = strings.NewReplacer("===", "=", "!==", "!=", "==", "=").Replace(operator)
			p.skipSpace()
			p.operand(c)
			break
		}
	}
	if c.path == nil && c.operator == "" {
		p.fail("a comparison")
	}
	c.source, p.comparisons = strings.TrimSpace(p.query[start:p.at]), append(p.comparisons, c)
	return &condition{comparison: c}
}

func (p *parser) operand(c *comparison) {
	start := p.at
	if strings.IndexAny(p.rest(), `"'`) == 0 {
		c.kind, c.text = gjson.String, p.quoted()
	} else {
		c.text = p.rest()[:strings.IndexAny(p.rest()+" ", " \t\r\n)]&|")]
		p.at += len(c.text)
		switch {
		case c.text == "true", c.text == "false", c.text == "null":
			c.kind = gjson.Parse(c.text).Type
		case isNumber(c.text):
			c.kind = gjson.Number
		case slices.Contains([]string{"~true", "~false", "~null", "~*"}, c.text):
			c.kind = gjson.JSON
		case c.text == "", strings.ContainsAny(c.text, "\"'`“”‘’,([{=<>~!\\"),
			slices.Contains([]string{"true", "false", "null", "none", "nil", "undefined"}, strings.ToLower(c.text)):
			p.at = start
			p.fail("a number, a string in quotes, true, false or null")
		default:
			c.kind, c.bare = gjson.String, true
		}
	}
	switch {
	case c.operator != "=" && c.operator != "!=" && c.kind != gjson.String && c.kind != gjson.Number:
		p.at = start
		p.fail("a number or a string")
	case strings.HasSuffix(c.operator, "%") && strings.Trim(c.text, "%^$/") != c.text && !strings.ContainsAny(c.text, "*?"):
		p.at = start
		p.fail(`a pattern with * and ?, such as "*word*",`)
	}
}

// holds tries every part, even once the outcome is known, so that a mistake in any is seen.
func (r *run) holds(c *condition, item gjson.Result) bool {
	if c.comparison != nil {
		return r.compare(c.comparison, item)
	}
	held := 0
	for _, part := range c.parts {
		if r.holds(part, item) {
			held++
		}
	}
	return (held == len(c.parts) || !c.all && held > 0) != c.negated
}
