package session

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	agenttools "tabkeel/tools/agent"
	"tabkeel/tools/gate"
	pagetools "tabkeel/tools/page"
	"tabkeel/tools/policy"
	"tabkeel/tools/web"
	"tabkeel/vfs"
	"tabkeel/vfs/text"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/fetch"
	"tabkeel/wasm/page"
	"tabkeel/wasm/picture"
	"tabkeel/wasm/plugin"
	"tabkeel/wasm/workspace"
)

// Platform is what an agent needs from the browser.
type Platform struct {
	// Tabs and Storage may be nil.
	Tabs    workspace.Tabs
	Storage workspace.Storage
	// Origin is the page's.
	Origin string
	Fetch  fetch.Func
	// ModelContext may be nil.
	ModelContext page.ModelContext
	// OpenWorkspace opens the stores of the workspace that the page chose.
	OpenWorkspace func(ctx context.Context) (vfs.Config, workspace.Workspace, error)
	// OpenList opens the list of workspaces, and none of them.
	OpenList func(ctx context.Context) (*workspace.List, error)
	Charsets text.Charsets
	// Normalize brings text to Unicode's form NFC.
	Normalize func(string) string
	URLs      policy.URLParser
	// Pictures may be nil.
	Pictures picture.Decoder
}

// Ask puts a request to the page. Ending ctx withdraws it.
type Ask[Params, Result any] = func(ctx context.Context, params Params) (Result, error)

// Host is what an agent can tell and ask the page that holds it.
type Host struct {
	Emit      func(agent.Event)
	Approve   Ask[gate.ApprovalRequest, json.RawMessage]
	Answer    Ask[UserQuestion, string]
	Browser   Browser
	Execute   Ask[HostToolCall, json.RawMessage]
	Generate  Ask[Generation, Generated]
	Key       Ask[KeyRequest, string]
	Page      Ask[pagetools.Request, json.RawMessage]
	Persist   func(context.Context) (bool, error)
	Plugin    Ask[plugin.PluginCommand, json.RawMessage]
	Readiness func(context.Context) (page.Readiness, error)
	Step      Ask[page.Step, string]
	Task      Ask[Task, tools.Envelope]
}

// UserQuestion is a question for the user, from the agent or from an MCP server.
type UserQuestion struct {
	agenttools.Question
	// Origin is set when an MCP server asks. The answer goes to that server.
	Origin string `json:"origin,omitempty"`
}

func (h Host) askUser(ctx context.Context, question agenttools.Question) (string, error) {
	return h.Answer(ctx, UserQuestion{Question: question})
}

func (h Host) approve(ctx context.Context, request gate.ApprovalRequest) (gate.Verdict, error) {
	answer, err := h.Approve(ctx, request)
	return map[string]gate.Verdict{"true": gate.Once, `"always"`: gate.Always, `"run"`: gate.ForRun}[string(answer)], err
}

// Browser reaches the extension's APIs, and answers {data} or {error}.
type Browser Ask[web.BrowserRequest, json.RawMessage]

func (b Browser) ask(ctx context.Context, request web.BrowserRequest) (gjson.Result, error) {
	encoded, err := b(ctx, request)
	answer := gjson.ParseBytes(encoded)
	if failure := answer.Get("error"); failure.Exists() {
		err = tools.Fail(tools.Code(failure.Get("code").Str), failure.Get("message").Str,
			cmp.Or(failure.Get("hint").Str, "Try another way, or tell the user what failed."))
	}
	return answer.Get("data"), err
}

func (b Browser) granted(ctx context.Context, origin string) (bool, error) {
	granted, err := b.ask(ctx, web.BrowserRequest{Op: "granted", Origin: origin})
	return granted.Raw == "true", err
}

func (b Browser) revokedAt(ctx context.Context, origin string) (int64, error) {
	at, err := b.ask(ctx, web.BrowserRequest{Op: "revokedAt", Origin: origin})
	return at.Int(), err
}
