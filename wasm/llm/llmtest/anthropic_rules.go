package llmtest

import (
	"strings"

	"github.com/tidwall/gjson"
)

// anthropicShapes follows MessageCreateParams in @anthropic-ai/sdk.
func anthropicShapes() shapes {
	const cache, display = ` cache_control?:Cache`, ` display?:'summarized,omitted' block_binding?:Binding`
	return shapes{
		"Request": `model:text max_tokens:count messages:[User/Assistant]+ system?:text|[Text]+ tools?:[Tool] stream?:bool
			thinking?:Enabled|Adaptive|Disabled output_config?:Output tool_choice?:Choice stop_sequences?:[text] metadata?:object` + cache,
		"Enabled":   `type:'enabled' budget_tokens:count` + display,
		"Adaptive":  `type:'adaptive'` + display,
		"Disabled":  `type:'disabled'`,
		"Binding":   `prefix_mismatch_behavior:'drop_block,error'`,
		"Output":    `effort?:'low,medium,high,xhigh,max' format?:object`,
		"Choice":    `type:'auto,any,tool,none' name?:text disable_parallel_tool_use?:bool`,
		"Cache":     `type:'ephemeral' ttl?:'5m,1h'`,
		"Tool":      `name:text input_schema:object description?:string type?:'custom' strict?:bool eager_input_streaming?:bool` + cache,
		"User":      `role:'user' content:text|[Text/Image/Result]+`,
		"Assistant": `role:'assistant' content:text|[Text/Thinking/Redacted/Call]+`,
		"Text":      `type:'text' text:text` + cache,
		"Image":     `type:'image' source:Source` + cache,
		"Source":    `type:'base64' media_type:text data:text`,
		"Thinking":  `type:'thinking' thinking:string signature:text`,
		"Redacted":  `type:'redacted_thinking' data:text`,
		"Call":      `type:'tool_use' id:text name:text input:object` + cache,
		"Result":    `type:'tool_result' tool_use_id:text content?:string|[Text/Image] is_error?:bool` + cache,
	}
}

func (v *verdict) anthropic(request gjson.Result) {
	const name = "[A-Za-z0-9_-]{1,128}"
	if budget := request.Get("thinking.budget_tokens"); budget.Exists() {
		v.require(budget.Int() >= 1024 && budget.Int() < request.Get("max_tokens").Int(), "thinking.budget_tokens", "must be at least 1024 and below max_tokens")
	}
	forced := fits(request.Get("tool_choice.type"), "'any,tool'")
	v.require(!forced || !fits(request.Get("thinking.type"), "'enabled,adaptive'"), "tool_choice", "a call cannot be forced while thinking")
	for i, tool := range request.Get("tools").Array() {
		v.tool(place("tools", i), tool.Get("name").Str, name, tool.Get("input_schema"), false)
	}

	// In the order of the cached prefix.
	blocks := append(request.Get("tools").Array(), parts(request.Get("system"))...)
	messages := request.Get("messages").Array()
	v.alternate("messages", messages)
	for i, message := range messages {
		at, content := place("messages", i), parts(message.Get("content"))
		reply := message.Get("role").Str == "assistant"
		if reply {
			v.settled(at)
		}
		for j, block := range content {
			at := place(at+".content", j)
			inner := append(parts(block.Get("content")), block)
			blocks = append(blocks, inner...)
			switch kind := block.Get("type").Str; {
			case kind == "tool_use":
				v.matches(at, "call id", block.Get("id").Str, "[A-Za-z0-9_-]{1,64}")
				v.matches(at, "tool name", block.Get("name").Str, name)
				v.called(at, block.Get("id").Str)
			case kind == "tool_result":
				v.answered(at, block.Get("tool_use_id").Str)
				empty := block.Get("content").String() == "" || block.Get("content").Raw == "[]"
				v.require(!empty || !block.Get("is_error").Bool(), at, "an error result needs content")
			case isThinking(block):
				v.require(isThinking(content[0]) || !request.Get("thinking.budget_tokens").Exists(), at, "under a budget, a message with thinking must start with it")
				v.require(j < len(content)-1, at, "a message cannot end with thinking")
			case !reply:
				v.settled(at)
			}
			for _, b := range inner {
				if data := b.Get("source.data").Str; data != "" {
					v.image(at, b.Get("source.media_type").Str, data, "image/png", "image/jpeg", "image/gif", "image/webp")
					v.require(len(data) <= 5<<20, at, "the image exceeds 5 MB")
				}
			}
		}
	}
	v.cacheControls(append(blocks, request))
}

// cacheControls counts the one at the top too: it takes one of the four places.
func (v *verdict) cacheControls(holders []gjson.Result) {
	count, short := 0, false
	for _, holder := range holders {
		if control := holder.Get("cache_control"); control.Exists() {
			count++
			long := control.Get("ttl").Str == "1h"
			v.require(!long || !short, "cache_control", "a ttl of 1h cannot follow one of 5m")
			short = short || !long
		}
	}
	v.require(count <= 4, "cache_control", "at most 4 are allowed, found %d", count)
}

func isThinking(block gjson.Result) bool { return strings.HasSuffix(block.Get("type").Str, "thinking") }
