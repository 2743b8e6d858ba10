package agenttools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

const maxOptions = 20

// Question is what the agent asks of the user.
type Question struct {
	Question string `json:"question"`
	// Options are suggestions. Any other answer is as good.
	Options []string `json:"options,omitempty" jsonschema_description:"Suggested answers"`
}

func askUserTool(answer func(context.Context, Question) (string, error)) *tools.Tool {
	// Calls of one reply run side by side, but a person answers one at a time.
	turn := make(chan struct{}, 1)
	return tools.New(tools.Tool{
		Name: "ask_user", Toolset: Toolset, Effect: policy.Read, Timeout: tools.NoTimeout,
		Description: "Ask the user one question and wait for the answer.",
	}, func(ctx context.Context, _ *tools.Call, question Question) (outcome, error) {
		question.Options = slices.DeleteFunc(question.Options, blank)
		switch {
		case blank(question.Question):
			return outcome{}, invalid("The question is empty.", "Say what you need to know.")
		case len(question.Options) > maxOptions:
			return outcome{}, invalid(fmt.Sprintf("There are more than %d options.", maxOptions), "Offer the likeliest few.")
		case answer == nil:
			return outcome{}, noAnswer("There is nobody to ask: the host gave no answer function.")
		}
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return outcome{}, ctx.Err()
		}
		said, err := answer(ctx, question)
		if err != nil {
			return outcome{}, noAnswer("The question got no answer: " + err.Error())
		}
		return outcome{Answer: &said}, nil
	})
}

func noAnswer(message string) error {
	failure := tools.Fail(tools.Unavailable, message, "Go on with the safest assumption and name it, or end your reply with the question.")
	failure.Retryable = false
	return failure
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
