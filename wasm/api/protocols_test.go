package api_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"testing"

	"golang.org/x/text/unicode/norm"

	"tabkeel/tools/policy/policytest"
	"tabkeel/vfs"
	"tabkeel/wasm/api"
	"tabkeel/wasm/llm/llmtest"
	"tabkeel/wasm/llm/presets"
	"tabkeel/wasm/session"
	"tabkeel/wasm/workspace"
)

// talk is a page whose model is a server that fails the test at an invalid request.
type talk struct {
	*page
	vendor *llmtest.Server
	// host runs when the model calls the page's tool "wait".
	host func(ctx context.Context) error
}

func speaking(protocol string) string {
	return `{"api":"` + protocol + `","baseURL":"http://localhost:1/v1","id":"m","thinking":"low"}`
}

func newTalk(t *testing.T, model string) *talk {
	t.Helper()
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	k := &talk{page: newPage(t, map[string]string{"a.txt": "alpha\n", "b.png": picture.String()}), vendor: llmtest.NewServer(t)}
	k.server = api.NewServer(k, nil, session.Platform{
		Origin: "https://app.example", Normalize: norm.NFC.String, URLs: policytest.Parse, Fetch: k.vendor.Fetch,
		OpenWorkspace: func(context.Context) (vfs.Config, workspace.Workspace, error) {
			return k.Config, workspace.Workspace{ID: k.Config.ID}, nil
		},
	})
	k.do("create", `{"model":`+model+`,"tools":[{"id":1,"name":"wait","description":"Waits.","annotations":{"readOnlyHint":true}}]}`)
	return k
}

func (k *talk) Call(ctx context.Context, method string, _ []byte) ([]byte, error) {
	if method == "step" {
		return []byte(`""`), nil
	}
	return nil, k.host(ctx)
}

func reading(paths ...string) []llmtest.Call {
	var calls []llmtest.Call
	for _, path := range paths {
		calls = append(calls, llmtest.Call{Name: "read", Arguments: `{"path":"` + path + `"}`})
	}
	return calls
}

func (k *talk) run(method, params, wantStop string) {
	k.t.Helper()
	if result := k.do(method, params); result.Get("stop").Str != wantStop {
		k.t.Fatalf("%s(%s) gave %s, want the stop %q", method, params, result.Raw, wantStop)
	}
}

// work puts thinking, parallel calls, a failed call, and images from both the user
// and a tool into the history.
func (k *talk) work(label string) {
	k.t.Helper()
	k.vendor.Reply(
		llmtest.Reply{Thinking: label + " ponders", Text: label + " looks", Calls: reading("a.txt", "b.png", "gone.txt")},
		llmtest.Reply{Thinking: label + " ponders more", Calls: reading("a.txt")},
		llmtest.Reply{Thinking: label + " concludes", Text: label + " is done"},
	)
	k.run("prompt", `{"text":"`+label+` asks","attachments":["b.png"]}`, "done")
}

func (k *talk) lastHolds(want bool, texts ...string) {
	k.t.Helper()
	for _, text := range texts {
		if last := k.vendor.Last(); last.Contains(text) != want {
			k.t.Errorf("holds %q: want %t in %s", text, want, last.Messages())
		}
	}
}

// lastReplays looks for the model's own thinking. Gemini takes back only its signature.
func (k *talk) lastReplays(thinking string) {
	k.t.Helper()
	if last := k.vendor.Last(); last.API != llmtest.Gemini {
		k.lastHolds(true, thinking)
	} else if !last.Get(`contents.#.parts.#.thoughtSignature|@flatten|#(!="skip_thought_signature_validator")`).Exists() {
		k.t.Errorf("no signature in %s", last.Messages())
	}
}

// noneRefused matters because the client recovers from a refused signature unseen.
func (k *talk) noneRefused() {
	k.t.Helper()
	for i, request := range k.vendor.Requests() {
		if request.Refused != "" {
			k.t.Errorf("request %d was refused: %s", i, request.Refused)
		}
	}
}

func (k *talk) eachExtendsTheLast() {
	k.t.Helper()
	requests := k.vendor.Requests()
	for i, request := range requests[1:] {
		if err := request.Extends(requests[i]); err != nil {
			k.t.Errorf("request %d: %v", i+1, err)
		}
	}
}

func eachSwitch(t *testing.T, test func(t *testing.T, from, to string)) {
	for _, from := range llmtest.APIs() {
		for _, to := range llmtest.APIs() {
			if from != to {
				t.Run(from+" to "+to, func(t *testing.T) { test(t, from, to) })
			}
		}
	}
}

func TestAConversationMovesToAnotherProtocolAndBack(t *testing.T) {
	eachSwitch(t, func(t *testing.T, from, to string) {
		k := newTalk(t, speaking(from))
		k.work("first")
		k.do("setModel", speaking(to))
		k.work("second")
		k.lastHolds(true, "first asks", "first looks", "alpha", "first is done")
		k.lastReplays("second ponders")
		k.lastHolds(false, "first ponders")
		const pngInBase64 = "iVBORw0KGgo"
		if last := k.vendor.Last(); last.API != to || bytes.Count(last.Body, []byte(pngInBase64)) != 4 {
			t.Errorf("want four images over %s in %s", to, last.Messages())
		}
		k.do("setModel", speaking(from))
		k.work("third")
		k.lastHolds(true, "second is done")
		k.lastReplays("first ponders")
		k.noneRefused()
	})
}

func TestAnotherProtocolTakesOverBetweenCalls(t *testing.T) {
	eachSwitch(t, func(t *testing.T, from, to string) {
		k := newTalk(t, speaking(from))
		k.vendor.Reply(llmtest.Reply{Thinking: "Hmm.", Calls: reading("a.txt", "b.png")}, llmtest.Reply{Status: 401, Text: "No."})
		k.run("prompt", `{"text":"Look."}`, "error")
		k.do("setModel", speaking(to))
		k.vendor.Reply(llmtest.Reply{Thinking: "So.", Calls: reading("a.txt")}, llmtest.Reply{Text: "Done."})
		k.run("resume", `{}`, "done")
		k.lastHolds(true, "alpha")
		k.noneRefused()
	})
}

func TestTheRequestAfterAnAbortIsValid(t *testing.T) {
	for moment, reply := range map[string]llmtest.Reply{
		"thinking":  {Thinking: "Unfinished thought", Hang: true},
		"text":      {Thinking: "Hmm.", Text: "Unfinished sentence", Hang: true},
		"arguments": {Thinking: "Hmm.", Calls: reading("a.txt", "b.png"), Hang: true},
		"a call":    {Thinking: "Hmm.", Calls: append([]llmtest.Call{{Name: "wait"}, {Name: "write", Arguments: `{"path":"c.txt","content":"c"}`}}, reading("a.txt")...)},
	} {
		for _, protocol := range llmtest.APIs() {
			for method, params := range map[string]string{"prompt": `{"text":"Go on."}`, "resume": `{}`} {
				t.Run(fmt.Sprintf("%s in %s, then %s", protocol, moment, method), func(t *testing.T) {
					k := newTalk(t, speaking(protocol))
					abort := func() { k.server.Handle(t.Context(), "abort", []byte(`{}`), nil) }
					k.host = func(ctx context.Context) error {
						go abort()
						<-ctx.Done()
						return ctx.Err()
					}
					k.work("first")
					k.vendor.Reply(reply)
					if reply.Hang {
						go func() {
							<-k.vendor.Hung()
							abort()
						}()
					}
					k.run("prompt", `{"text":"Begin."}`, "aborted")

					k.vendor.Reply(llmtest.Reply{Thinking: "So.", Calls: reading("a.txt")}, llmtest.Reply{Text: "Done."})
					k.run(method, params, "done")
					k.lastHolds(true, "Begin.", "first is done")
					k.lastHolds(!reply.Hang, "c.txt")
					k.noneRefused()
				})
			}
		}
	}
}

func TestEachRequestRepeatsTheOneBefore(t *testing.T) {
	for _, protocol := range llmtest.APIs() {
		t.Run(protocol, func(t *testing.T) {
			k := newTalk(t, speaking(protocol))
			k.work("first")
			k.call("write", `{"path":"c.txt","content":"new"}`)
			k.work("second")
			k.do("changes.accept", `{}`)
			k.do("setModel", speaking(protocol))
			k.work("third")
			k.lastReplays("first ponders")
			k.eachExtendsTheLast()
			k.noneRefused()
		})
	}
}

func TestAConversationGoesOnWhenItsToolsChange(t *testing.T) {
	for _, protocol := range llmtest.APIs() {
		t.Run(protocol, func(t *testing.T) {
			k := newTalk(t, speaking(protocol))
			k.work("first")
			k.do("tools.remove", `{"id":1}`)
			k.work("second")
			k.do("setMode", `{"mode":"plan"}`)
			k.work("third")
			k.lastHolds(true, "first is done", "second is done")
		})
	}
}

func TestEveryPresetTakesAnyHistoryAtEveryThinkingLevel(t *testing.T) {
	for _, preset := range presets.All() {
		t.Run(preset.ID, func(t *testing.T) {
			k := newTalk(t, speaking(llmtest.Anthropic))
			k.work("foreign")
			k.vendor.Provider = preset.ID
			for _, level := range []string{``, `,"thinking":"off"`, `,"thinking":"high","maxTokens":4000`} {
				k.do("setModel", `{"provider":"`+preset.ID+`","baseURL":"http://localhost:1/v1","id":"x","contextWindow":200000`+level+`}`)
				k.work("own")
			}
			k.lastHolds(true, "foreign is done")
			k.noneRefused()
		})
	}
}
