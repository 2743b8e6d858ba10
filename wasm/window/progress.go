package window

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/page"
	"tabkeel/wasm/llm"
)

// progress is what a small model has done since the user last spoke.
type progress struct {
	request string
	// calls are those that have a result, and known the ones of them that no change has outdated.
	calls, known []llm.Block
	// changes counts the calls that worked and do more than read.
	changes, failures int
	// refused says that a rule or the user has said no to a call.
	lastFailed, refused bool
	// leftBroken says that the latest change left a file invalid, and brokenJSON that this is JSON.
	leftBroken, brokenJSON bool
	// results is the text of all results.
	results []string
}

func (w *Window) progressOf(messages []llm.Message) (p progress) {
	from := len(messages)
	for from > 0 && !isWorded(messages[from-1]) {
		from--
	}
	// A summary or a note of the runtime's is no request.
	for _, message := range slices.Backward(append(slices.Clip(w.config.Record.Messages()), messages[max(from-1, 0):]...)) {
		if isWorded(message) && message.ID != summaryID {
			p.request = excerpt(message.Text())
			break
		}
	}
	var made []llm.Block
	var failed []string
	for _, message := range messages[from:] {
		if message.Role == llm.Assistant {
			made = message.Calls()
		} else if at := slices.IndexFunc(made, func(call llm.Block) bool { return call.ID == message.CallID }); at >= 0 {
			if !message.IsError && w.config.Changes(made[at]) {
				warnings := gjson.Get(message.Text(), "data.warnings").Raw
				p.changes, p.known, p.brokenJSON = p.changes+1, nil, strings.Contains(warnings, "not valid JSON")
				p.leftBroken = p.brokenJSON || strings.Contains(warnings, "does not parse")
			}
			if p.lastFailed = message.IsError; p.lastFailed {
				p.failures++
				p.refused = p.refused || slices.Contains([]tools.Code{tools.Denied, tools.NeedsApproval}, tools.Code(gjson.Get(message.Text(), "error.code").Str))
				// The hint may be to read a file: a look does not count as that.
				p.known, failed = slices.DeleteFunc(p.known, isLookCall), append(failed, message.CallID)
			} else {
				// What failed before may work now.
				p.known = slices.DeleteFunc(p.known, func(call llm.Block) bool { return slices.Contains(failed, call.ID) })
			}
			if p.calls = append(p.calls, made[at]); message.Text() != droppedResult {
				p.known, p.results = append(p.known, made[at]), append(p.results, message.Text())
			}
		}
	}
	if from > 0 && messages[from-1].ID == summaryID {
		// What the summary stands for was done all the same, though its results are out of sight.
		whole := w.progressOf(w.config.Record.Messages())
		whole.known, whole.results = p.known, p.results
		return whole
	}
	return p
}

// isWorded tells the user's messages, and a summary, from the runtime's notes.
func isWorded(message llm.Message) bool { return message.Role == llm.User && message.Text() != "" }

func isCallOf(name string) func(llm.Block) bool {
	return func(block llm.Block) bool { return block.Type == llm.ToolCall && block.Name == name }
}

// begun reports whether the model has made a call of its own.
func (p progress) begun() bool {
	return slices.ContainsFunc(p.calls, func(call llm.Block) bool { return !isLookCall(call) })
}

// guesses reports whether a first call has a number or an id that nobody has given.
func (p progress) guesses(call llm.Block) bool {
	given := p.request + strings.Join(p.results, "")
	return !p.begun() && slices.ContainsFunc(gjson.Get(call.Arguments, "@values").Array(), func(value gjson.Result) bool {
		text := value.String()
		return strings.ContainsAny(text, "0123456789") && !strings.ContainsAny(text, " {[") && !strings.Contains(given, text)
	})
}

// repeats reports whether the call can only bring what the model has already. A button or a key may be meant for many presses.
func (p progress) repeats(call llm.Block) bool {
	arguments := gjson.Get(call.Arguments, "@ugly").Raw
	return (call.Name == "page_fill" || !page.IsAction(call.Name)) && slices.ContainsFunc(p.known, func(made llm.Block) bool {
		return made.Name == call.Name && gjson.Get(made.Arguments, "@ugly").Raw == arguments
	})
}

var address = regexp.MustCompile(`https?://[^\s"'<>()\\]+`)

// unfetched gives the first few addresses that results have named and the model has not read.
func (p progress) unfetched() (urls []string) {
	for _, result := range slices.Backward(p.results) {
		for _, url := range address.FindAllString(result, 100) {
			fetched := slices.ContainsFunc(p.calls, func(call llm.Block) bool { return strings.HasPrefix(gjson.Get(call.Arguments, "url").Str, url) })
			if len(urls) < 20 && !fetched && !slices.Contains(urls, url) && !strings.Contains(result, `origin":"`+url+`"`) {
				urls = append(urls, url)
			}
		}
	}
	return urls
}

func (p progress) aboutTests() bool {
	return strings.Contains(p.request, "test") || strings.Contains(p.request, "测试") || slices.ContainsFunc(p.calls, isCallOf("test"))
}

// excerpt keeps the two ends of a long request.
func excerpt(request string) string {
	const half = 200
	if len(request) > 2*half {
		request = strings.ToValidUTF8(request[:half]+" … "+request[len(request)-half:], "")
	}
	return request
}
