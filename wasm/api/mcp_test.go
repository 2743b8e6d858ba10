package api_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"tabkeel/tools/policy/policytest"
	"tabkeel/vfs"
	"tabkeel/wasm/api"
	"tabkeel/wasm/fetch"
	"tabkeel/wasm/session"
	"tabkeel/wasm/workspace"
)

// askingServer has one tool, which asks before it answers. Any other address hangs.
func askingServer(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	if request.URL != "https://crm.example/mcp" {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	body := gjson.ParseBytes(request.Body)
	result := map[string]string{
		"server/discover": `{"supportedVersions":["2026-07-28"]}`,
		"tools/list":      `{"tools":[{"name":"crm.find","annotations":{"readOnlyHint":true}}]}`,
		"tools/call":      `{"resultType":"input_required","inputRequests":{"q":{"method":"elicitation/create","params":{"message":"Sure?"}}}}`,
	}[body.Get("method").Str]
	if said := body.Get("params.inputResponses.q"); said.Exists() {
		result = said.Raw
	}
	return &fetch.Response{Status: 200, Body: io.NopCloser(strings.NewReader(`{"id":` + body.Get("id").Raw + `,"result":` + result + `}`))}, nil
}

func TestASlowMCPServerHoldsUpNothingAndAQuestionStopsTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPage(t, nil)
		p.server = api.NewServer(p, nil, session.Platform{
			Normalize: norm.NFC.String, URLs: policytest.Parse, Fetch: askingServer,
			OpenWorkspace: func(context.Context) (vfs.Config, workspace.Workspace, error) {
				return p.Config, workspace.Workspace{ID: p.Config.ID}, nil
			},
		})
		p.answers["answer"] = func(question gjson.Result) string {
			if question.Get("origin").Str != "https://crm.example" {
				t.Error(question)
			}
			time.Sleep(time.Hour)
			return `"Accept"`
		}
		const crm = `{"name":"crm","url":"https://crm.example/mcp"}`
		p.refuses("create", `{"mcp":[`+crm+`,`+crm+`]}`, "Two MCP servers")
		began := time.Now()
		p.do("create", `{"answer":true,"mcp":[{"name":"slow","url":"https://slow.example"},`+crm+`]}`)
		if sources := p.do("sources", `{}`); time.Since(began) > time.Second || !strings.Contains(sources.Get(`#(name="slow").problems.0`).Str, "not answered yet") {
			t.Error(time.Since(began), sources)
		}
		if result := p.call("crm.find", `{}`); result.Get("data.action").Str != "accept" {
			t.Error(result)
		}
		p.do("close", `{}`)
	})
}
