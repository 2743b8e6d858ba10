package stream

import (
	"slices"
	"strconv"
	"strings"

	"tabkeel/wasm/llm/presets"
)

// Anything smaller is some other number: no model has such a window.
const leastWindow = 128

func overflows(text string) bool {
	return slices.ContainsFunc(presets.All(), func(preset presets.Preset) bool {
		return slices.ContainsFunc(preset.Overflow, func(words string) bool {
			first, second, _ := strings.Cut(words, "*")
			return strings.Contains(text, first) && strings.Contains(text, second)
		})
	})
}

// statedWindow finds the context size in an overflow's text, or returns 0. The
// text also counts the request, so only the words before a number tell which it
// is. The longest words that are found are the surest.
func statedWindow(text string) (window int) {
	longest := 0
	for _, preset := range presets.All() {
		for _, before := range preset.WindowAfter {
			_, rest, _ := strings.Cut(text, before)
			rest = strings.TrimLeft(rest, ` :("\`)
			digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789,"))]
			if size, err := strconv.ParseInt(strings.ReplaceAll(digits, ",", ""), 10, 32); err == nil && size >= leastWindow && len(strings.TrimSpace(before)) > longest {
				window, longest = int(size), len(strings.TrimSpace(before))
			}
		}
	}
	return window
}
