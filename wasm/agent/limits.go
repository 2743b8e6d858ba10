package agent

import (
	"fmt"

	"tabkeel/wasm/llm"
)

// DefaultTurns is the limit on turns when the host sets none.
const DefaultTurns = 500

// Limits bound one run. A run that meets one can be resumed.
type Limits struct {
	// Turns is the most replies in one run.
	Turns int `json:"turns,omitempty"`
	// Tokens is the most input and output tokens, over all of a run's requests.
	Tokens int `json:"tokens,omitempty"`
	// Cost is in the currency of the model's prices.
	Cost float64 `json:"cost,omitempty"`
}

// check is asked before each turn, so a run can pass a limit by one turn's worth.
func (l Limits) check(turn int, spent llm.Usage) error {
	switch {
	case turn > l.Turns:
		return limitReached(fmt.Sprintf("The run reached its limit of %d turns.", l.Turns), "Resume it, or raise limits.turns.")
	case l.Tokens > 0 && spent.Input+spent.Output >= l.Tokens:
		return limitReached(fmt.Sprintf("The run reached its limit of %d tokens.", l.Tokens), "Resume it, or raise limits.tokens.")
	case l.Cost > 0 && spent.Cost >= l.Cost:
		return limitReached(fmt.Sprintf("The run reached its cost limit of %g.", l.Cost), "Resume it, or raise limits.cost.")
	}
	return nil
}
