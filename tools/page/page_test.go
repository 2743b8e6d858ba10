package page_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"tabkeel/tools"
	"tabkeel/tools/page"
)

func TestPartsFitAndJoinUpWhileThePageChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"word ", "\n", "请假", "😀", `"`}), 0, 30).Draw(t, "pieces")
		whole := strings.Repeat(strings.Join(pieces, ""), rapid.IntRange(1, 200).Draw(t, "times"))
		room, shown := rapid.IntRange(1000, 5000).Draw(t, "room"), whole
		dom := func(context.Context, page.Request) (json.RawMessage, error) {
			return json.Marshal(map[string]string{"text": shown, "title": "Orders", "url": "https://app.example/"})
		}
		read := page.On("https://app.example", func(context.Context, json.RawMessage, string) (page.Document, error) {
			return page.Document{Origin: "https://app.example", DOM: dom}, nil
		})[0]
		run := func(offset int) (any, error) {
			return read.Run(context.Background(), &tools.Call{Room: room, Args: fmt.Appendf(nil, `{"offset":%d}`, offset)})
		}
		var joined strings.Builder
		for offset := 0; ; {
			data, err := run(offset)
			if err != nil {
				t.Fatal(err)
			}
			encoded, _ := tools.Encode(data)
			if rendered, _ := (tools.Envelope{OK: true, Data: encoded, Origin: read.Origin}).Render(); len(rendered) > room {
				t.Fatalf("%d bytes do not fit in %d", len(rendered), room)
			}
			joined.WriteString(gjson.GetBytes(encoded, "text").Str)
			shown = "Something else"
			if offset = int(gjson.GetBytes(encoded, "next_offset").Int()); offset == 0 {
				break
			}
		}
		if joined.String() != whole {
			t.Fatalf("the parts give %q", joined.String())
		}
		if _, err := run(len(whole) + 1); err == nil || tools.AsError(err).Code != tools.InvalidArguments {
			t.Fatalf("an offset past the end gives %v", err)
		}
	})
}
