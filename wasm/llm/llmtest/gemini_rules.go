package llmtest

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	geminiName = "[A-Za-z_][A-Za-z0-9_.:-]{0,127}"
	// unsigned is what Google says to put on a call that Gemini did not make.
	unsigned = "skip_thought_signature_validator"
)

// geminiShapes follows the types of @google/genai, as its REST body nests them.
func geminiShapes() shapes {
	return shapes{
		"Request":     `contents:[Content]+ systemInstruction?:Instruction tools?:[Tool]+ toolConfig?:object generationConfig?:Generation safetySettings?:[object] continuationToken?:text`,
		"Instruction": `parts:[Plain]+ role?:string`,
		"Plain":       `text:text`,
		"Generation":  `maxOutputTokens?:count thinkingConfig?:Thinking temperature?:number topP?:number topK?:number seed?:int stopSequences?:[text]`,
		"Thinking":    `includeThoughts?:bool thinkingBudget?:int thinkingLevel?:'MINIMAL,LOW,MEDIUM,HIGH,minimal,low,medium,high'`,
		"Tool":        `functionDeclarations:[Function]+`,
		"Function":    `name:text description?:string parametersJsonSchema?:object`,
		"Content":     `role:'user,model' parts:[Part]+`,
		"Part":        `text?:string inlineData?:Blob functionCall?:Call functionResponse?:Result thought?:bool thoughtSignature?:text`,
		"Blob":        `mimeType:text data:text`,
		"Call":        `name:text args?:object id?:text`,
		"Result":      `name:text response:object id?:text parts?:[Media]+`,
		"Media":       `inlineData:Blob`,
	}
}

// beforeGemini3 is true of models that need no signatures and know no thinking levels.
func (t Target) beforeGemini3() bool {
	return strings.HasPrefix(t.Model, "gemini-1.") || strings.HasPrefix(t.Model, "gemini-2.")
}

func (v *verdict) gemini(request gjson.Result) {
	thinking := request.Get("generationConfig.thinkingConfig")
	if thinking.Get("thinkingLevel").Exists() {
		v.require(!thinking.Get("thinkingBudget").Exists(), "thinkingConfig", "a level and a budget exclude each other")
		v.require(!v.beforeGemini3(), "thinkingConfig", "thinkingLevel needs Gemini 3")
	}
	for i, tool := range request.Get("tools.#.functionDeclarations|@flatten").Array() {
		v.tool(place("functionDeclarations", i), tool.Get("name").Str, geminiName, tool.Get("parametersJsonSchema"), false)
	}

	contents := request.Get("contents").Array()
	// The current turn starts at the last user content that answers no call.
	turn := 0
	for i, content := range contents {
		if content.Get("role").Str == "user" && len(content.Get("parts.#.functionResponse").Array()) == 0 {
			turn = i
		}
	}
	var calls []gjson.Result
	for i, content := range contents {
		at, reply := place("contents", i), content.Get("role").Str == "model"
		// Two user contents may follow each other: older models take a result's images so.
		v.require(!reply || i > 0 && contents[i-1].Get("role").Str == "user", at, "roles must alternate, starting with user")
		results := content.Get("parts.#.functionResponse").Array()
		same := slices.EqualFunc(calls, results, func(call, result gjson.Result) bool {
			return call.Get("name").Str == result.Get("name").Str && call.Get("id").Str == result.Get("id").Str
		})
		v.require(same, at, "the %d function responses must match the %d calls just before, by name and id", len(results), len(calls))
		calls = content.Get("parts.#.functionCall").Array()
		mustSign := i > turn && !v.beforeGemini3()
		for j, part := range content.Get("parts").Array() {
			v.geminiPart(place(at+".parts", j), part, reply)
			if part.Get("functionCall").Exists() {
				v.require(!mustSign || part.Get("thoughtSignature").Exists(), at, "the step's first call is missing a thoughtSignature")
				mustSign = false
			}
		}
	}
	v.require(request.Get("continuationToken").Exists() || contents[len(contents)-1].Get("role").Str == "user", "contents", "the last content must be the user's")
}

func (v *verdict) geminiPart(at string, part gjson.Result, reply bool) {
	has := func(path string) bool { return part.Get(path).Exists() }
	v.require(len(part.Get("[text,inlineData,functionCall,functionResponse]").Array()) == 1, at, "a part holds exactly one kind of data")
	v.require(!has("text") || part.Get("text").Str != "" || has("thoughtSignature"), at, "the text is empty")
	v.require(reply || !has("functionCall") && !has("thought") && !has("thoughtSignature"), at, "only the model calls and thinks")
	v.require(!reply || !has("functionResponse"), at, "only the user answers calls")
	v.require(!has("functionResponse.parts") || !v.beforeGemini3(), at, "parts in a function response need Gemini 3")
	if signature := part.Get("thoughtSignature").Str; signature != unsigned {
		_, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(signature))
		v.require(err == nil, at, "the thoughtSignature is not base64")
	}
	if has("functionCall") {
		v.matches(at, "tool name", part.Get("functionCall.name").Str, geminiName)
	}
	if has("functionCall.id") {
		v.unique(at, "call id", part.Get("functionCall.id").Str)
	}
	for _, blob := range append(part.Get("functionResponse.parts.#.inlineData").Array(), part.Get("inlineData").Array()...) {
		v.image(at, blob.Get("mimeType").Str, blob.Get("data").Str, "image/png", "image/jpeg", "image/webp", "image/heic", "image/heif")
	}
}
