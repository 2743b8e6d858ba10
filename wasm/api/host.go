package api

import (
	"context"
	"encoding/json"
	"reflect"

	"tabkeel/tools"
	"tabkeel/tools/gate"
	"tabkeel/tools/nesting"
	"tabkeel/wasm/agent"
)

// Host is the page's side of the port.
type Host interface {
	// Call asks the page for something. Ending ctx withdraws the request.
	Call(ctx context.Context, method string, params []byte) ([]byte, error)
	Emit(event []byte)
}

// hostMethod is the name of something that the runtime can ask of the page.
type hostMethod[Params, Result any] string

const (
	hostApprove hostMethod[gate.ApprovalRequest, json.RawMessage] = "approve"
	hostAnswer  hostMethod[UserQuestion, string]                  = "answer"
	hostExecute hostMethod[HostToolCall, json.RawMessage]         = "execute"
	hostPlugin  hostMethod[PluginCommand, json.RawMessage]        = "plugin"
	hostKey     hostMethod[KeyRequest, string]                    = "key"
	hostPersist hostMethod[Nothing, bool]                         = "persist"
)

func hostMethods() map[string]Signature {
	return map[string]Signature{
		string(hostApprove):  hostApprove.signature(),
		string(hostAnswer):   hostAnswer.signature(),
		string(hostBrowser):  hostBrowser.signature(),
		string(hostExecute):  hostExecute.signature(),
		string(hostGenerate): hostGenerate.signature(),
		string(hostPage):     hostPage.signature(),
		string(hostPlugin):   hostPlugin.signature(),
		string(hostStep):     hostStep.signature(),
		string(hostTask):     hostTask.signature(),
		string(hostKey):      hostKey.signature(),
		string(hostPersist):  hostPersist.signature(),
	}
}

func (hostMethod[Params, Result]) signature() Signature {
	return Signature{reflect.TypeFor[Params](), reflect.TypeFor[Result]()}
}

func (m hostMethod[Params, Result]) ask(ctx context.Context, host Host, params Params) (result Result, err error) {
	encoded, err := tools.Encode(params)
	if err != nil {
		return result, err
	}
	answer, err := host.Call(ctx, string(m), encoded)
	if err != nil {
		return result, err
	}
	if err := nesting.CheckMessage(answer); err != nil {
		return result, tools.Fail(tools.TooLarge, "The call was made, but its result is "+err.Error()+".", "Do not repeat what it changed. Ask for less.")
	}
	if raw, unparsed := any(&result).(*json.RawMessage); unparsed {
		*raw = answer // JSON.stringify wrote it.
		return result, nil
	}
	return result, json.Unmarshal(answer, &result)
}

// emit sends an event as its fields with its name under "type".
func (r *runtime) emit(event agent.Event) {
	fields, err := agent.Encode(event)
	if err != nil {
		return // Only a tool's own progress value can fail to encode, and progress may be dropped.
	}
	head := `{"type":"` + event.EventName() + `"`
	if len(fields) > len("{}") {
		head += ","
	}
	r.platform.Host.Emit(append([]byte(head), fields[1:]...))
}
