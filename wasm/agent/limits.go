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
	// streaming is the estimated output of the replies that have not ended.
	streaming llm.Usage
}

// takeTurn is asked before each turn.
func (s *spending) takeTurn(l Limits) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turns >= l.Turns {
		return limitReached(fmt.Sprintf("The run reached its limit of %d turns.", l.Turns), "Resume it, or raise limits.turns.")
	}
	if err := s.check(l); err != nil {
		return err
	}
	s.turns++
	return nil
}

// stream counts a piece of a reply. The request's input counts only when it ends: that is
// paid already, and a run whose input alone is over the limit could never get a reply.
func (s *spending) stream(piece llm.Usage, l Limits) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.streaming.Add(piece)
	return s.check(l)
}

// endStream takes back the estimate for a reply whose usage has been added.
func (s *spending) endStream(estimate llm.Usage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.streaming.Output -= estimate.Output
	s.streaming.Cost -= estimate.Cost
}

func (s *spending) check(l Limits) error {
	switch {
	case l.Tokens > 0 && s.usage.Input+s.usage.Output+s.streaming.Output >= l.Tokens:
		return limitReached(fmt.Sprintf("The run reached its limit of %d tokens.", l.Tokens), "Resume it, or raise limits.tokens.")
	case l.Cost > 0 && s.usage.Cost+s.streaming.Cost >= l.Cost:
		return limitReached(fmt.Sprintf("The run reached its cost limit of %g.", l.Cost), "Resume it, or raise limits.cost.")
	}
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
