package window

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/page"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/window/glance"
)

// firstLook gives a small model, with the user's message, what it would look at first: left
// to itself, it invents paths and refs. An action says what it changed, so only a new page is shown.
func (w *Window) firstLook(ctx context.Context, message llm.Message) (listing []Fact, blocks []llm.Block) {
	offered := w.config.AllTools(w.config.Mode())
	has := func(name string) bool {
		return slices.ContainsFunc(offered, func(tool *tools.Tool) bool { return tool.Name == name && !isOutside(tool) })
	}
	var looks []glance.Look
	asked, room := message.Role == llm.User, w.ResultRoom(1)
	if asked && has("glob") {
		var text string
		text, looks = w.config.Glance.Files(ctx, message.Text(), room)
		listing = []Fact{{ID: "files", Text: text}}
	}
	arrived := message.Tool == "tab_open" || page.IsAction(message.Tool) && strings.Contains(message.Text(), `"navigated":`)
	if has("page_read") && (asked && !has("tab_open") || !message.IsError && arrived) {
		looks = append(looks, w.config.Glance.Page(ctx, room)...)
	}
	for _, look := range looks {
		blocks = append(blocks, llm.Block{Type: llm.Context, Arguments: look.Call, Text: look.Text, Origin: look.Origin})
	}
	return listing, blocks
}

func isLook(block llm.Block) bool { return block.Type == llm.Context && block.Arguments != "" }

func isLookCall(call llm.Block) bool { return strings.Contains(call.ID, "/look") }

// withLooks shows each look that came with a message as a call of the model's own, and its
// result. Shown in any other way, a small model makes the call again before it goes on.
func (v view) withLooks(message llm.Message, before []llm.Message) []llm.Message {
	first := slices.IndexFunc(message.Content, isLook)
	if first < 0 || moreResultsFollow(message, before) {
		return []llm.Message{message}
	}
	rest := message.Content[first:]
	message.Content = message.Content[:first]
	messages := []llm.Message{message}
	for i, block := range rest {
		if !isLook(block) {
			last := &messages[len(messages)-1]
			last.Content = append(last.Content, block)
			continue
		}
		id, call := message.ID+"/look"+strconv.Itoa(i), gjson.Parse(block.Arguments)
		written := llm.Block{Type: llm.ToolCall, ID: id, Name: call.Get("name").Str, Arguments: call.Get("arguments").Raw, Text: block.Arguments}
		reply := llm.Message{ID: id, Role: llm.Assistant, Stop: llm.StopTools, Content: []llm.Block{written}}
		if v.model.Lean { // A larger model is sent it as another model's call, and so in its native form.
			reply.API, reply.Model = v.model.Config.API, v.model.Config.ID
		}
		messages = append(messages, reply,
			llm.Message{ID: id + "/result", Role: llm.Tool, CallID: id, Tool: written.Name, Content: []llm.Block{{Type: llm.Text, Text: block.Text}}})
	}
	return messages
}

// moreResultsFollow reports whether message answers a call that is not its reply's last. No call may come between such results.
func moreResultsFollow(message llm.Message, before []llm.Message) bool {
	for _, earlier := range slices.Backward(before) {
		if earlier.Role != llm.Tool {
			calls := earlier.Calls()
			return message.Role == llm.Tool && len(calls) > 0 && calls[len(calls)-1].ID != message.CallID
		}
	}
	return false
}
