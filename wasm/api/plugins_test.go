package api_test

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools/policy/policytest"
	"tabkeel/vfs"
	"tabkeel/wasm/api"
	"tabkeel/wasm/session"
	"tabkeel/wasm/workspace"
)

func wrote(stdout string) string {
	return `{"exit":0,"origin":"https://cdn.example","stdout":` + strconv.Quote(stdout) + `}`
}

func pluginStatus(p *page, name string) gjson.Result {
	return p.do("sources", `{}`).Get(`#(name=="` + name + `")`)
}

func TestAPluginsFaultsAreNamedInItsSource(t *testing.T) {
	p := newPage(t, nil)
	p.answers["plugin"] = func(command gjson.Result) string {
		if command.Get("args.0").Str == "call" {
			return wrote(`[` + command.Get("args.1").Raw + `,` + command.Get("stdin").Str + `]`)
		}
		return map[string]string{
			"good.wasm?v=2": wrote(`{"version":1,"tools":[{"name":"a.b","annotations":{"readOnlyHint":true}},{"name":"ask"},7]}`),
			"later.wasm":    wrote(`{"version":2,"tools":[]}`),
			"mute.wasm":     wrote(``),
			"failing.wasm":  `{"exit":3}`,
		}[command.Get("url").Str]
	}
	p.refuses("create", `{"plugins":[""]}`, "none of them empty")
	p.do("create", `{"plugins":["later.wasm","good.wasm?v=2","good.wasm?v=2","mute.wasm","failing.wasm"]}`)
	for name, want := range map[string]string{"good": "name must be", "later": `"version": 1`, "mute": "not one JSON value", "failing": "status 3"} {
		if got := pluginStatus(p, name).Get("problems.0").Str; !strings.Contains(got, want) {
			t.Errorf("%s reports %q, want %q", name, got, want)
		}
	}
	if got := p.call("a_b", `{"n":1}`); got.Get("data").Raw != `["a.b",{"n":1}]` {
		t.Errorf("the call gave %s", got)
	}
	if got := p.call("ask", `{}`); got.Get("error.code").Str != "needs_approval" {
		t.Errorf("a tool that is not read-only gave %s", got)
	}
}

// slowPlugins answers for a plugin after the time that is its URL.
type slowPlugins struct{ *page }

func (s slowPlugins) Call(ctx context.Context, method string, params []byte) ([]byte, error) {
	if method != "plugin" {
		return s.page.Call(ctx, method, params)
	}
	delay, _ := time.ParseDuration(gjson.GetBytes(params, "url").Str)
	select {
	case <-time.After(delay):
		return []byte(wrote(`{"version":1,"tools":[{"name":"sum"}]}`)), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestSlowPluginsDoNotHoldUpTheAgent(t *testing.T) {
	p := newPage(t, nil)
	synctest.Test(t, func(t *testing.T) {
		p.t = t
		p.server = api.NewServer(slowPlugins{p}, nil, session.Platform{
			Normalize: strings.Clone, URLs: policytest.Parse,
			OpenWorkspace: func(context.Context) (vfs.Config, workspace.Workspace, error) {
				return p.Config, workspace.Workspace{ID: p.Config.ID}, nil
			},
		})
		p.do("create", `{"plugins":["1s","20s","1h"]}`)
		if pluginStatus(p, "1s").Get("tools").Int() != 1 || !strings.Contains(pluginStatus(p, "20s").Raw, "still loading") {
			t.Errorf("at first: %s", p.do("sources", `{}`))
		}
		time.Sleep(time.Minute)
		if pluginStatus(p, "20s").Get("tools").Int() != 1 || !strings.Contains(pluginStatus(p, "1h").Raw, "within a minute") {
			t.Errorf("later: %s", p.do("sources", `{}`))
		}
		p.do("close", `{}`)
	})
}
