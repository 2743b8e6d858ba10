package api_test

import (
	"strings"
	"testing"
)

func TestExposeTakesOnlyTheAgentsBuiltInTools(t *testing.T) {
	for options, want := range map[string]string{
		`{"expose":"files"}`:                 "boolean or an array",
		`{"expose":["raed"]}`:                "raed",
		`{"expose":["tool_call"]}`:           "tool_call",
		`{"expose":["files"],"toolsets":[]}`: "add its toolset",
	} {
		_, failure := newPage(t, nil).server.Handle(t.Context(), "create", []byte(options), nil)
		if !strings.Contains(string(failure), want) {
			t.Errorf("%s: got %s, want %q", options, failure, want)
		}
	}
	server := newPage(t, nil).server
	if _, failure := server.Handle(t.Context(), "create", []byte(`{"expose":["ls"]}`), nil); failure != nil {
		t.Fatalf("%s", failure)
	}
	for call, want := range map[string]string{`{"name":"ls"}`: `"ok":true`, `{"name":"read"}`: "not exposed"} {
		if result, _ := server.Handle(t.Context(), "exposed.call", []byte(call), nil); !strings.Contains(string(result), want) {
			t.Errorf("%s: got %s, want %q", call, result, want)
		}
	}
}
