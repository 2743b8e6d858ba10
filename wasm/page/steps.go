package page

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/gate"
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

// Steps stands between the loop and its gate and window. It keeps a run from
// doing on a page that is leaving what belongs on the next.
type Steps struct {
	*gate.Gate
	*window.Window
	Conversation string
	// From gives the index of the run's first message.
	From func() int
	Tell func(context.Context, Step) (destination string, err error)
	// OnAdmit hears of each call of the model's that is about to run.
	OnAdmit func(ctx context.Context, call string, tool *tools.Tool, args json.RawMessage, origin string)
}

func (s Steps) step(ctx context.Context, call string, done bool) string {
	// A page that cannot say is taken to stay.
	destination, _ := s.Tell(ctx, Step{s.Conversation, s.From(), call, done})
	return destination
}

// Reply implements agent.Window.
func (s Steps) Reply(ctx context.Context, listener llm.Listener) (reply llm.Message, spent llm.Usage, err error) {
	s.step(ctx, "", false)
	return s.Window.Reply(ctx, listener)
}

// Call implements agent.Gate.
func (s Steps) Call(ctx context.Context, invocation tools.Invocation) tools.Envelope {
	if invocation.Caller != tools.ByModel {
		return s.Gate.Call(ctx, invocation)
	}
	invocation.Admitted = func(tool *tools.Tool, args json.RawMessage, origin string) error {
		s.OnAdmit(ctx, invocation.ID, tool, args, origin)
		return nil
	}
	if !runsInPage(s.Registry.Get(invocation.Tool)) {
		s.step(ctx, "", false)
		return s.Gate.Call(ctx, invocation)
	}
	s.step(ctx, invocation.ID, false)
	result := s.Gate.Call(ctx, invocation)
	if destination := s.step(context.WithoutCancel(ctx), invocation.ID, true); destination != "" {
		return navigated(result, destination)
	}
	return result
}

func runsInPage(tool *tools.Tool) bool {
	return tool != nil && (fromPage(tool) || tool.Toolset == "page" || tool.Name == tools.Forwarder)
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
