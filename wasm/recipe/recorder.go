package recipe

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	pagetools "tabkeel/tools/page"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/page"
)

// Recorder keeps the steps of a conversation's runs, and drafts recipes from them.
type Recorder struct {
	Conversation *conversation.Conversation
	Pages        *page.Pages
}

// stepNote has the reply's id too, since some vendors use a call's id again.
func stepNote(reply llm.Message, call string) string { return "step/" + reply.ID + "/" + call }

// Note keeps what a call means before it runs: afterwards its element, or the whole page, may be gone.
func (r *Recorder) Note(ctx context.Context, call string, tool *tools.Tool, args json.RawMessage, origin string) {
	step := RecipeStep{Tool: tool.Name, Args: args, Origin: origin}
	switch {
	case tool.Source == "webmcp":
		step.Tool, step.Schema, step.Tab = tool.Label, HashOf(tool), r.Pages.TabOf(tool)
	case tool.Toolset == "" || !Replayable(tool.Name) || gjson.GetBytes(args, "offset").Int() > 0:
		return
	case tool.Name != "tab_open":
		step.Args, step.Tab = withMembers(args, nil, "ref", "tab"), int(gjson.GetBytes(args, "tab").Int())
	}
	if tool.Toolset == pagetools.Toolset {
		document, err := r.Pages.Document(ctx, args)
		if document.Tab == pagetools.PreviewTab {
			return // A recipe starts no preview.
		}
		step.Tab = document.Tab
		if pagetools.IsAction(tool.Name) && (err != nil || step.identify(ctx, document, args) != nil) {
			step.Args = json.RawMessage("null") // If the page cannot say, saving the step is refused.
		}
	}
	for _, message := range slices.Backward(r.Conversation.Messages()) {
		if message.Role == llm.Assistant {
			// Storage that fails here fails the call's result too, which ends the run.
			_ = r.Conversation.SetNote(ctx, stepNote(message, call), step)
			return
		}
	}
}

// identify puts elements in the place of an action's refs.
func (s *RecipeStep) identify(ctx context.Context, document pagetools.Document, args json.RawMessage) error {
	request, err := pagetools.RequestOf(s.Tool, args)
	if err != nil || request.Ref == "" && request.Fields == nil {
		return err
	}
	described, err := document.Ask(ctx, request.Describing())
	if err != nil {
		return err
	}
	var fields []string
	for i, field := range request.Fields {
		value, _ := tools.Encode(field.Value) // A string always encodes.
		fields = append(fields, `{"value":`+string(value)+`}`)
		s.Fields = append(s.Fields, ElementOf(described.Get("elements."+strconv.Itoa(i))))
	}
	switch onto := described.Get("elements.1"); {
	case len(fields) > 1:
		s.Args = withMembers(s.Args, []string{`"fields":[` + strings.Join(fields, ",") + `]`}, "fields", "value")
		return nil
	case len(fields) == 1:
		s.Args, s.Fields = withMembers(s.Args, []string{strings.Trim(fields[0], "{}")}, "fields", "value"), nil
	case request.Action == "drag" && onto.Exists():
		s.Args, s.To = withMembers(s.Args, nil, "to"), new(ElementOf(onto))
	}
	s.Element = new(ElementOf(described.Get("elements.0")))
	return nil
}

// withMembers adds members to an object, and leaves out others.
func withMembers(object json.RawMessage, added []string, without ...string) json.RawMessage {
	gjson.ParseBytes(object).ForEach(func(key, value gjson.Result) bool {
		if !slices.Contains(without, key.Str) {
			added = append(added, key.Raw+":"+value.Raw)
		}
		return true
	})
	return json.RawMessage("{" + strings.Join(added, ",") + "}")
}

// RecipeDraft is a recipe that is not saved yet.
type RecipeDraft struct {
	Name       string            `json:"name"`
	Steps      []RecipeStep      `json:"steps"`
	Parameters []RecipeParameter `json:"parameters,omitempty"`
}

// runStart finds the last prompt. What the user says while a call is being answered steers a run, and starts none.
func runStart(messages []llm.Message) (start int) {
	working := false
	for i, message := range messages {
		if message.Role == llm.Assistant {
			working = len(message.Calls()) > 0
		} else if message.Role == llm.User && message.Text() != "" && !working {
			start = i
		}
	}
	return start
}

// Draft gives the steps from the message of that id, or without one from the last prompt.
func (r *Recorder) Draft(from string) (RecipeDraft, error) {
	messages := r.Conversation.Messages()
	start := runStart(messages)
	if from != "" {
		if start = slices.IndexFunc(messages, func(message llm.Message) bool { return message.ID == from }); start < 0 {
			return RecipeDraft{}, tools.Fail(tools.NotFound, "The conversation has no such message.", "Give an id from messages().")
		}
	}
	draft := RecipeDraft{Steps: []RecipeStep{}}
	var reply llm.Message
	for _, message := range messages[start:] {
		var step RecipeStep
		switch {
		case message.Role == llm.Assistant:
			reply = message
		case message.Role == llm.User && draft.Name == "":
			name := []rune(strings.Join(strings.Fields(message.Text()), " "))
			draft.Name = string(name[:min(len(name), 50)])
		case message.Role == llm.Tool && !message.IsError && r.Conversation.Note(stepNote(reply, message.CallID), &step):
			if step.Schema == "" && step.Tool == "tab_open" {
				step.Tab = int(gjson.GetBytes(conversation.ResultOf(message).Data, "tab").Int())
			}
			draft.Steps = append(draft.Steps, step)
		}
	}
	draft.Parameters = Suggest(draft.Steps)
	return draft, nil
}

// Add saves a draft as a new recipe.
func (b Book) Add(ctx context.Context, draft RecipeDraft) (Recipe, error) {
	now := time.Now().UnixMilli()
	saved := Recipe{
		// The id sorts by age.
		Format: Format, ID: strconv.FormatInt(now, 36) + tools.NewID()[:8], Name: strings.TrimSpace(draft.Name), Created: now,
		Parameters: append([]RecipeParameter{}, draft.Parameters...), Steps: draft.Steps,
	}
	return saved, b.Save(ctx, saved)
}
