package api

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/gate"
	"tabkeel/tools/outside"
	"tabkeel/tools/policy"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/window"
)

// Step tells the page what a run is about to do, or has done. The answer is the
// address that a tool is taking the page to, or "". Unless Done, it comes only
// once the page is staying.
type Step struct {
	Conversation string `json:"conversation"`
	// From is the index of the run's first message.
	From int `json:"from"`
	// Call is the id of a call that runs the page's code.
	Call string `json:"call,omitempty"`
	Done bool   `json:"done,omitempty"`
}

// Arrival is a run that a tool's navigation has brought to this page.
type Arrival struct {
	Conversation string `json:"conversation"`
	From         int    `json:"from"`
	// Calls were running the page's code as it began to leave.
	Calls []string `json:"calls"`
	// Answers holds JSON by call id: {result} or {error}, which the page saw but may have left before storing.
	Answers map[string]string `json:"answers"`
	URL     string            `json:"url"`
}

const unanswered = `{"note":"The page navigated during this call, before the tool answered. Do not repeat it: look on the new page for its outcome."}`

const hostStep hostMethod[Step, string] = "step"

// pageSteps keeps a run from doing on a page that is leaving what belongs on the next.
type pageSteps struct {
	*gate.Gate
	*window.Window
	r *runtime
}

func (p pageSteps) step(ctx context.Context, call string, done bool) string {
	// A page that cannot say is taken to stay.
	destination, _ := hostStep.ask(ctx, p.r.platform.Host, Step{p.r.conversation.ID(), p.r.agent.From(), call, done})
	return destination
}

func (p pageSteps) Reply(ctx context.Context, listener llm.Listener) (reply llm.Message, spent llm.Usage, err error) {
	p.step(ctx, "", false)
	return p.Window.Reply(ctx, listener)
}

func (p pageSteps) Call(ctx context.Context, invocation tools.Invocation) tools.Envelope {
	if invocation.Caller != tools.ByModel {
		return p.Gate.Call(ctx, invocation)
	}
	invocation.Admitted = func(tool *tools.Tool, args json.RawMessage, origin string) error {
		p.r.noteStep(ctx, invocation.ID, tool, args, origin)
		return nil
	}
	if !runsInPage(p.Registry.Get(invocation.Tool)) {
		p.step(ctx, "", false)
		return p.Gate.Call(ctx, invocation)
	}
	p.step(ctx, invocation.ID, false)
	result := p.Gate.Call(ctx, invocation)
	if destination := p.step(context.WithoutCancel(ctx), invocation.ID, true); destination != "" {
		return navigated(result, destination)
	}
	return result
}

func runsInPage(tool *tools.Tool) bool {
	return tool != nil && (tool.Source == "webmcp" || tool.Source == "host" || tool.Toolset == "page" || tool.Name == tools.Forwarder)
}

// navigated adds the page's next address to a call's result.
func navigated(result tools.Envelope, url string) tools.Envelope {
	if !result.OK {
		failure := *result.Error
		failure.Message += " The page navigated to " + url + "."
		result.Error = &failure
		return result
	}
	data, _ := tools.Encode(url)
	data = append([]byte(`{"navigated":`), data...)
	// The fields stay at the top, where text and images are looked for.
	if own := gjson.ParseBytes(result.Data); own.IsObject() && !own.Get("navigated").Exists() {
		own.ForEach(func(key, value gjson.Result) bool {
			data = append(data, ","+key.Raw+":"+value.Raw...)
			return true
		})
	} else if own.Type != gjson.Null {
		data = append(data, `,"result":`+own.Raw...)
	}
	result.Data = append(data, '}')
	return result
}

// arrive answers the calls that the last page left open, and reports whether
// there is a run to go on with.
func (r *runtime) arrive(ctx context.Context, arrival Arrival) (bool, error) {
	if arrival.Conversation != r.conversation.ID() {
		return false, nil
	}
	end, err := r.conversation.BeginAnswering(ctx, func(call string) (tools.Envelope, bool) {
		result := tools.Envelope{OK: true, Data: []byte(unanswered)}
		answer, answered := arrival.Answers[call]
		if thrown := gjson.Get(answer, "error"); thrown.Exists() {
			result = tools.Failure(tools.Fail(tools.Failed, thrown.Str, "Check what it did before you call it again."))
		} else if answered {
			data, err := outside.DataOf([]byte(gjson.Get(answer, "result").Raw))
			if result.Data, _ = tools.Encode(data); err != nil {
				result = tools.Failure(err)
			}
		}
		result.Origin = r.platform.Origin
		return navigated(result, arrival.URL), answered || slices.Contains(arrival.Calls, call)
	})
	if err != nil {
		return false, err
	}
	defer end()
	defer r.emit(ConversationEvent{arrival.Conversation})
	if !conversation.AwaitsReply(r.conversation.Messages()) {
		return false, nil
	}
	// Nobody is asked before the run goes on, so this page's options cannot take it out of Plan.
	var stored policy.Mode
	if r.conversation.Note(modeNote, &stored) && stored == policy.PlanMode {
		if _, err := r.setMode(ctx, ModeParams{stored}); err != nil {
			return false, err
		}
	}
	text := "The page navigated, and is now at " + arrival.URL + ". Its tools may differ, and refs from the last page are void. Go on with the task, without repeating what is done."
	// The id is the same for an agent that replaces this one before the run goes on.
	id := "0-page-" + strconv.Itoa(len(r.conversation.Messages()))
	return true, r.conversation.Enqueue(ctx, conversation.Queued{ID: id, Text: text, Delivery: conversation.Aside})
}

// goOn resumes a run that has arrived, with what is left of its limits.
func (r *runtime) goOn(ctx context.Context, arrival Arrival) (agent.Result, error) {
	return r.agent.GoOn(ctx, arrival.From)
}
