package bundle

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTranspile(t *testing.T) {
	wants := []string{"var E", `from "preact/jsx-runtime"`, "f(true)", "", `__name(this, "A")`}
	got, err := Stores("/").Transpile([]Unit{
		{Code: "export enum E { A }", Language: "ts"},
		{Code: "<a />", Language: "jsx", CompilerOptions: json.RawMessage(`{"jsx": "react-jsx", "jsxImportSource": "preact"}`)},
		{Code: "f(DEV)", Language: "js", Define: map[string]string{"DEV": "true"}},
		{Code: "\nlet a: = 1", Language: "ts"},
		{Code: "class A {}; { class A {} }", Language: "ts"},
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range wants {
		if fine := want != ""; !strings.Contains(got[i].Code, want) || (got[i].Mappings != "") != fine || (got[i].Errors == nil) != fine {
			t.Fatalf("want %q, got %+v", want, got[i])
		}
	}
	if problem := got[3].Errors[0]; problem.Line != 2 || problem.Column != 8 {
		t.Errorf("got %+v", problem)
	}
}
