package tools_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"tabkeel/tools"
)

func fit(t interface{ Fatal(...any) }, data any, room int) (line gjson.Result, body, kept string) {
	encoded, err := tools.Encode(data)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := tools.Envelope{OK: true, Data: encoded}.Fit(room, func(extension string, whole []byte) string {
		kept = string(whole)
		return "agent://results/1" + extension
	})
	head, body, _ := strings.Cut(text, "\n")
	if len(text) > room || !json.Valid([]byte(head)) || !utf8.ValidString(text) {
		t.Fatal("over", room, "bytes, or not JSON:", text)
	}
	return gjson.Parse(head), body, kept
}

func TestAListIsCutToWholeItems(t *testing.T) {
	matches := make([]map[string]any, 1000)
	for i := range matches {
		matches[i] = map[string]any{"line": i, "text": "some text"}
	}
	line, _, kept := fit(t, map[string]any{"matches": matches, "total": 1000}, 4000)
	shown := line.Get("data.matches.#").Int()
	if shown < 100 || shown+line.Get(`cut.left_out.#(at=="matches").count`).Int() != 1000 || line.Get("data.total").Int() != 1000 ||
		line.Get("data.matches.@reverse.0.text").Str != "some text" || gjson.Get(kept, "matches.#").Int() != 1000 {
		t.Error(line)
	}
}

func TestTextIsCutToWholeLines(t *testing.T) {
	text := strings.Repeat("第一行 \"quoted\"\n", 1000)
	line, body, kept := fit(t, map[string]string{"text": text}, 2000)
	if !strings.HasPrefix(text, body) || strings.Count(body, "\n")+int(line.Get("cut.left_out.0.count").Int()) != 1000 ||
		!strings.HasSuffix(body, "\n") || kept != text || line.Get("cut.whole").Str != "agent://results/1.txt" {
		t.Error(line, body)
	}
}

func TestALongErrorKeepsItsCode(t *testing.T) {
	text, _ := tools.Failure(tools.Fail(tools.Failed, strings.Repeat("x", 9000), "hint")).Fit(1000, func(string, []byte) string { return "" })
	if len(text) > 1000 || gjson.Get(text, "error.code").Str != "failed" || gjson.Get(text, "error.hint").Str != "hint" {
		t.Error(text)
	}
}

func value(depth int) *rapid.Generator[any] {
	text := rapid.Custom(func(t *rapid.T) any {
		return strings.Repeat(rapid.String().Draw(t, "s")+rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end"), rapid.IntRange(1, 200).Draw(t, "times"))
	})
	if depth == 0 {
		return rapid.OneOf(text, rapid.Int().AsAny(), rapid.Bool().AsAny())
	}
	key := rapid.OneOf(rapid.Just("text"), rapid.String())
	return rapid.OneOf(text, rapid.SliceOfN(value(depth-1), 0, 6).AsAny(), rapid.MapOfN(key, value(depth-1), 0, 7).AsAny())
}

func TestAnyResultFitsAsValidJSONAndSaysWhatIsMissing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line, _, kept := fit(t, value(3).Draw(t, "data"), rapid.IntRange(1000, 6000).Draw(t, "room"))
		if (kept != "") != (line.Get("cut.left_out.0.count").Int() > 0) {
			t.Fatal(line)
		}
	})
}
