package agent

import (
	"fmt"
	"sync"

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
	// Subagents is the most sub-agents that run at once. The rest wait their turn.
	Subagents int `json:"subagents,omitempty"`
}

// spending is what a run and its sub-agents have used.
type spending struct {
	mu    sync.Mutex
	turns int
	usage llm.Usage
}

// takeTurn is asked before each turn, so a run can pass a limit by one turn's worth.
func (s *spending) takeTurn(l Limits) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.turns >= l.Turns:
		return limitReached(fmt.Sprintf("The run reached its limit of %d turns.", l.Turns), "Resume it, or raise limits.turns.")
	case l.Tokens > 0 && s.usage.Input+s.usage.Output >= l.Tokens:
		return limitReached(fmt.Sprintf("The run reached its limit of %d tokens.", l.Tokens), "Resume it, or raise limits.tokens.")
	case l.Cost > 0 && s.usage.Cost >= l.Cost:
		return limitReached(fmt.Sprintf("The run reached its cost limit of %g.", l.Cost), "Resume it, or raise limits.cost.")
	}
	s.turns++
	return nil
}

// add returns the new total.
func (s *spending) add(usage llm.Usage) llm.Usage {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage.Add(usage)
	return s.usage
}

func (r *run) spend(usage llm.Usage) {
	if r.own.add(usage); r.allowance != &r.own {
		r.allowance.add(usage)
	}
}
