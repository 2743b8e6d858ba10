package mcp_test

import (
	"io"
	"strings"
	"testing"

	"tabkeel/tools"
	"tabkeel/wasm/fetch"
)

func TestAnEndlessAnswerIsRefused(t *testing.T) {
	for name, end := range map[string]string{"one line": "", "comments": "\n\n"} {
		t.Run(name, func(t *testing.T) {
			bothGenerations(t, func(t *testing.T, w *world) {
				w.start(nil)
				w.on("tools/call", func(x exchange) *fetch.Response {
					return x.stream(func(to io.Writer) {
						piece := []byte(":" + strings.Repeat("a", 1<<20) + end)
						for err := error(nil); err == nil; {
							_, err = to.Write(piece)
						}
					})
				})
				if _, failure := w.call(t.Context(), "find", `{}`); failure == nil || failure.Code != tools.TooLarge || !strings.Contains(failure.Message, "MiB") {
					t.Error(failure)
				}
			})
		})
	}
}
