// Package policy decides whether a call, or a touch of a path, is allowed,
// needs approval or is refused.
package policy

// Effect is what a tool can change.
type Effect string

// The effects.
const (
	// Read changes nothing of the user's.
	Read Effect = "read"
	// Write is a staged file change.
	Write Effect = "write"
	// Net is a request to an origin.
	Net Effect = "net"
	// Act changes something that review cannot take back.
	Act Effect = "act"
)

// Mode is how far the user lets an agent go.
type Mode string

// The modes.
const (
	PlanMode Mode = "plan"
	ActMode  Mode = "act"
)

// Permits reports whether tools of this effect exist in the mode. No rule
// changes the answer.
func (m Mode) Permits(effect Effect) bool {
	return m == ActMode || effect == Read || effect == Net
}
