package agent

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/wasm/llm"
)

// A model is warned, then stopped, at these counts of identical turns in a row.
const (
	warnAtRepeat = 3
	stopAtRepeat = 5
)

// repeats notices a model that is stuck. A turn is a repeat only if its results
// are the same too, so paging and polling that get somewhere go on.
type repeats struct {
	turn  string
	tool  string
	count int
}

// observe returns a warning for the model, if one is due.
func (r *repeats) observe(calls []llm.Block, results []tools.Envelope) []llm.Block {
	var turn strings.Builder
	for i, call := range calls {
		turn.WriteString(call.Name + "\x00" + gjson.Get(call.Arguments, "@ugly").Raw + "\x00" + string(results[i].Data) + "\x00")
		if !results[i].OK {
			turn.WriteString(results[i].Error.Message)
		}
	}
	if turn.String() != r.turn {
		*r = repeats{turn: turn.String(), tool: calls[0].Name}
	}
	if r.count++; r.count < warnAtRepeat {
		return nil
	}
	return []llm.Block{{Type: llm.Context, Text: fmt.Sprintf(
		"\nYou have made this call %d times in a row with the same result. Do something else, or tell the user what blocks you.", r.count)}}
}

func (r *repeats) check() error {
	if r.count < stopAtRepeat {
		return nil
	}
	return limitReached(fmt.Sprintf("The model repeated the same call to %s %d times, with the same result.", r.tool, r.count),
		"Tell it what to do instead, or try a stronger model.")
}
