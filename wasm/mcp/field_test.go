package mcp

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzForm(f *testing.F) {
	f.Add(`{"properties":{"n":{"type":"integer","minimum":1},"b":{"type":"boolean"},"s":{"maxLength":3}},"required":["n"]}`, "2")
	f.Add(`{"properties":{"a":{"type":"array","items":{"enum":["x",1],"enumNames":["X"],"anyOf":[{"const":{},"title":"y"}]}}}}`, "X, y")
	f.Fuzz(func(t *testing.T, form, said string) {
		if !json.Valid([]byte(form)) {
			return
		}
		for _, field := range fieldsOf(gjson.Parse(form)) {
			if value := field.parse(said); value != "" && !json.Valid([]byte(value)) {
				t.Fatalf("the answer to %q is %s, which is not JSON", field.question(), value)
			}
		}
	})
}
