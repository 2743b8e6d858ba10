// Package nesting bounds the depth of JSON before anything decodes it. Decoders
// recurse, and in wasm a stack overflow is no panic: it ends the runtime.
package nesting

import "errors"

// Max is the most lists and objects that may be open at once.
const Max = 512

// ErrTooDeep reports JSON past Max.
var ErrTooDeep = errors.New("nested more than 512 levels deep")

// Check returns ErrTooDeep or nil. The text need not be valid JSON.
func Check[Text ~string | ~[]byte](text Text) error { return check(text, Gauge{}) }

// CheckMessage is Check with room for the few levels that a message wraps around a value.
func CheckMessage(message []byte) error { return check(message, Gauge{room: 8}) }

func check[Text ~string | ~[]byte](text Text, gauge Gauge) error {
	for i := range len(text) {
		if !gauge.Step(text[i]) {
			return ErrTooDeep
		}
	}
	return nil
}

// Gauge follows the depth of a text, for a reader that has to pause.
type Gauge struct {
	depth, room     int
	quoted, escaped bool
}

// Step takes the next byte, and reports whether the depth is within Max.
func (g *Gauge) Step(c byte) bool {
	switch {
	case c == '\n': // No string spans lines, so one bad line does not spoil the next.
		g.quoted, g.escaped = false, false
	case g.escaped:
		g.escaped = false
	case g.quoted:
		g.quoted, g.escaped = c != '"', c == '\\'
	case c == '"':
		g.quoted = true
	case c == ']' || c == '}':
		g.depth = max(g.depth-1, 0)
	case c == '[' || c == '{':
		g.depth++
	}
	return g.depth <= Max+g.room
}
