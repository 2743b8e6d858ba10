package conversation_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tabkeel/tools"
	"tabkeel/vfs/records/recordstest"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
)

func TestAStoredResultIsGivenAsItsEnvelope(t *testing.T) {
	stored := func(text string, isError bool) string {
		encoded, _ := json.Marshal(conversation.ResultOf(llm.Message{Role: llm.Tool, IsError: isError, Content: []llm.Block{{Type: llm.Text, Text: text}}}))
		return string(encoded)
	}
	for _, envelope := range []tools.Envelope{
		{OK: true, Data: json.RawMessage(`{"path":"a","text":"1\n\"2\"\n"}`), Origin: "https://a.example"},
		{OK: true, Data: json.RawMessage(`{"text":"only"}`)},
		{OK: true, Data: json.RawMessage(`[1]`)},
		tools.Failure(tools.Fail(tools.Timeout, "Too slow.", "Ask for less.")),
	} {
		text, _ := envelope.Render()
		if want, _ := json.Marshal(envelope); stored(text, !envelope.OK) != string(want) {
			t.Errorf("%s came back as %s", want, stored(text, !envelope.OK))
		}
	}
	for _, text := range []string{"prose", `{"error":{"code":1}}`, `{"ok":false}`, "null", strings.Repeat("[", 50_000)} {
		quoted, _ := json.Marshal(text)
		if got := stored(text, false); got != `{"ok":true,"data":`+string(quoted)+`}` {
			t.Errorf("an imported result came back as %.200s", got)
		}
		if got := stored(text, true); !strings.Contains(got, `"code":"failed","message":`+string(quoted)) {
			t.Errorf("an imported failure came back as %.200s", got)
		}
	}
}

func TestFormat1IsShownWithItsStructure(t *testing.T) {
	memory := recordstest.NewMemory()
	store := &conversation.Store{Workspace: "w", Records: memory, Locks: memory, OnChange: func(string) {}}
	_, err := store.Import(t.Context(), []byte(`{"type":"tabkeel-conversation","format":1,"messages":[
		{"id":"1","role":"user","content":[{"type":"context","id":"p","text":"<context id=\"p\">\nThe page at https://a.example gives"}]},
		{"id":"2","role":"assistant","content":[{"type":"tool_call","id":"a","name":"ls","arguments":"{\"n\":1}"},{"type":"tool_call","id":"b","name":"ls","arguments":"{"}]},
		{"id":"3","role":"tool","callId":"a","content":[{"type":"text","text":"{\"ok\":true,\"data\":{}}\nx"}]}]}`), "c")
	if err != nil {
		t.Fatal(err)
	}
	opened, err := store.Open(t.Context(), "c")
	if err != nil {
		t.Fatal(err)
	}
	shown, _ := json.Marshal(opened.Shown())
	for _, want := range []string{
		`"origin":"https://a.example"`, `"result":{"ok":true,"data":{"text":"x"}}`,
		`"calls":[{"id":"a","tool":"ls","args":{"n":1}},{"id":"b","tool":"ls","args":"{"}]`,
	} {
		if !strings.Contains(string(shown), want) {
			t.Errorf("%s is not in %s", want, shown)
		}
	}
}
