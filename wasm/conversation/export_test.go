package conversation_test

import (
	"encoding/json"
	"testing"

	"tabkeel/vfs/records/recordstest"
	"tabkeel/wasm/conversation"
)

// What is imported opens, exports and imports again. What is refused leaves nothing behind.
func FuzzImport(f *testing.F) {
	const start = `{"type":"tabkeel-conversation","format":1,"title":"é","messages":[{"id":"a","role":"user","content":[{"type":"text","text":"hi"}]}`
	f.Add([]byte(start + `]}`))
	f.Add([]byte("\ufeff" + start + `,{"id":"b","role":"assistant","content":[]}],"notes":{"baseline":{"at":9},"a/b":null},` +
		`"children":{"c/d":{"messages":[{"id":"a","role":"tool","content":[]}],"notes":{"":1}}}}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		memory := recordstest.NewMemory()
		store := &conversation.Store{Workspace: "w", Records: memory, Locks: memory, OnChange: func(string) {}}
		info, err := store.Import(t.Context(), file, "first")
		if err != nil {
			if left, _ := memory.Scan(t.Context(), ""); len(left) > 0 {
				t.Fatalf("%v, but %s is stored", err, left[0].Key)
			}
			return
		}
		export, err := store.Export(t.Context(), "first")
		if err != nil || len(export.Messages) != info.Messages {
			t.Fatalf("%d of %d messages come back: %v", len(export.Messages), info.Messages, err)
		}
		again, err := json.Marshal(export)
		if err == nil {
			_, err = store.Import(t.Context(), again, "second")
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
