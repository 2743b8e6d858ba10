package tools_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tabkeel/tools"
)

func TestRender(t *testing.T) {
	text, images := tools.Envelope{OK: true, Origin: "https://a.example", Data: json.RawMessage(
		"{\"path\":\n\"<a>\",\"text\":\"1\\n\\\"2\\\"\",\"images\":[{\"mimeType\":\"image/png\",\"data\":\"AA==\"}]}")}.Render()
	if want := `{"ok":true,"data":{"path":"<a>"},"untrusted_origin":"https://a.example"}` + "\n1\n\"2\""; text != want || len(images) != 1 {
		t.Errorf("%s with %d images", text, len(images))
	}
	if text, images := (tools.Envelope{OK: true, Data: json.RawMessage(`{"text":1,"images":["a.png"]}`)}).Render(); images != nil || !strings.Contains(text, `{"text":1,"images":["a.png"]}`) {
		t.Errorf("an app's own fields were taken: %s", text)
	}
}
