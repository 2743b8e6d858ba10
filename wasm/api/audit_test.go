package api_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabkeel/vfs/records"
	"tabkeel/wasm/llm/llmtest"
)

// withoutAudit stores everything but the audit log.
type withoutAudit struct{ records.Store }

func (s withoutAudit) Commit(ctx context.Context, ops ...records.Op) error {
	if slices.ContainsFunc(ops, func(op records.Op) bool { return strings.HasPrefix(op.Key, "audit/") }) {
		return errors.New("no room")
	}
	return s.Store.Commit(ctx, ops...)
}

func TestAFailedAuditWriteIsANotice(t *testing.T) {
	for name, act := range map[string]func(*page){
		"the host's read": func(p *page) { wantText(p.t, p.call("read", `{"path":"a"}`), `"ok":true`) },
		"a write":         func(p *page) { wantText(p.t, p.call("write", `{"path":"b","content":""}`), "did not run") },
		"the model's read": func(p *page) {
			p.model.Reply(calling("read", `{"path":"a"}`), llmtest.Reply{Text: "Done"})
			wantText(p.t, p.do("prompt", `{"text":"Read"}`), `"stop":"done"`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPage(t, map[string]string{"a": "a"})
			p.Config.Records = withoutAudit{p.Config.Records}
			p.do("create", `{`+withModel+`}`)
			act(p)
			wantText(t, p.do("state", `{}`).Get("notices"), "audit_failed", "1 of this agent's calls", "no room")
			p.mu.Lock()
			defer p.mu.Unlock()
			if !slices.ContainsFunc(p.events, func(event gjson.Result) bool {
				return event.Get("type").Str == "notice" && event.Get("code").Str == "audit_failed"
			}) {
				t.Errorf("no notice among %s", p.events)
			}
		})
	}
}
