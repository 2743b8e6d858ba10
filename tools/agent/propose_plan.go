package agenttools

import (
	"context"
	"errors"

	"tabkeel/tools"
	"tabkeel/tools/policy"
)

type planArgs struct {
	Plan string `json:"plan" jsonschema_description:"Markdown"`
}

func proposePlanTool(act func(context.Context) error) *tools.Tool {
	return tools.New(tools.Tool{
		Name: "propose_plan", Toolset: Toolset, Effect: policy.Read,
		Description: "Put your plan to the user. Their yes switches Plan mode to Act.",
	}, func(ctx context.Context, call *tools.Call, args planArgs) (outcome, error) {
		if blank(args.Plan) {
			return outcome{}, invalid("The plan is empty.", "List the steps that you would take.")
		}
		if err := call.Confirm("approving the plan lets the agent carry it out in Act mode"); err != nil {
			if refusal, ok := errors.AsType[*tools.Error](err); ok && refusal.Code == tools.Denied {
				err = tools.Fail(tools.Denied, "The user did not approve the plan.", "Do not carry it out. Ask what should change.")
			} else if ok && refusal.Code == tools.NeedsApproval {
				err = tools.Fail(tools.NeedsApproval, refusal.Message, "Give the plan as your reply. The user can switch the mode.")
			}
			return outcome{}, err
		}
		return outcome{Mode: string(policy.ActMode), Text: "The user approved. Carry out the plan."}, act(ctx)
	})
}
