package conversation

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/nesting"
	"tabkeel/vfs/records"
	"tabkeel/vfs/text"
	"tabkeel/wasm/llm"
)

const exportType = "tabkeel-conversation"

// Export is a conversation as one file.
type Export struct {
	Type    string `json:"type"`
	Format  int    `json:"format"`
	Title   string `json:"title"`
	Created int64  `json:"created"`
	Part
	// Children are the conversations of sub-agents, by id.
	Children map[string]Part `json:"children,omitempty"`
}

// Part is one agent's share of an Export.
type Part struct {
	Messages []llm.Message              `json:"messages"`
	Notes    map[string]json.RawMessage `json:"notes,omitempty"`
}

func (c *Conversation) part() Part {
	part := Part{Messages: c.messages, Notes: map[string]json.RawMessage{}}
	for name, value := range c.notes {
		part.Notes[name] = value
	}
	return part
}

// Export returns a conversation whole. Queued messages are not part of it.
func (s *Store) Export(ctx context.Context, id string) (Export, error) {
	c, err := s.existing(ctx, id)
	if err != nil {
		return Export{}, err
	}
	info, err := c.Info(ctx)
	if err != nil {
		return Export{}, err
	}
	export := Export{exportType, format, info.Title, info.Created, c.part(), map[string]Part{}}
	stored, err := s.Records.Scan(ctx, c.prefix+"child/")
	for _, record := range stored {
		if name, rest, _ := strings.Cut(strings.TrimPrefix(record.Key, c.prefix+"child/"), "/"); rest == "head" {
			name, _ = url.PathUnescape(name) // child escaped it.
			child, err := c.Child(ctx, name)
			if err != nil {
				return Export{}, err
			}
			export.Children[name] = child.part()
		}
	}
	return export, err
}

// Fork copies a conversation to a new id, up to and with the message at, or whole for "".
// rewind takes out of the copy's notes and children what the messages left behind put there.
func (s *Store) Fork(ctx context.Context, id, at, newID string, rewind func(fork *Export, later []llm.Message)) (Info, error) {
	export, err := s.Export(ctx, id)
	if err != nil {
		return Info{}, err
	}
	if at != "" {
		end := 1 + slices.IndexFunc(export.Messages, func(message llm.Message) bool { return message.ID == at })
		if end == 0 {
			return Info{}, tools.Fail(tools.NotFound, fmt.Sprintf("The conversation has no message %q.", at), "Use an id from messages().")
		}
		for end < len(export.Messages) && export.Messages[end].Role == llm.Tool {
			end++
		}
		var baseline Baseline
		if json.Unmarshal(export.Notes[baselineNote], &baseline) == nil && baseline.At > end {
			delete(export.Notes, baselineNote)
		}
		later := export.Messages[end:]
		export.Messages = export.Messages[:end]
		rewind(&export, later)
	}
	export.Created = 0
	return s.create(ctx, export, newID)
}

// Import stores the file of an Export under a new id.
func (s *Store) Import(ctx context.Context, file []byte, newID string) (Info, error) {
	refuse := func(cause string) (Info, error) {
		return Info{}, tools.Fail(tools.InvalidArguments, "This file is not an exported conversation: "+cause+".", "Choose a file that Tabkeel exported.")
	}
	decoded, _, err := text.Decode(file)
	if err != nil {
		return refuse(err.Error())
	}
	if err := nesting.Check(decoded); err != nil {
		return refuse("it is " + err.Error())
	}
	var export Export
	err = json.Unmarshal([]byte(decoded), &export)
	switch {
	case export.Type == exportType && export.Format > format:
		return Info{}, newerFormat(export.Format)
	case err != nil:
		return refuse(err.Error())
	case export.Type != exportType || len(export.Messages) == 0:
		return refuse(`it lacks "type": "` + exportType + `" or messages`)
	}
	cause := export.check()
	for _, child := range export.Children {
		cause = cmp.Or(cause, child.check())
	}
	if cause != "" {
		return refuse(cause)
	}
	return s.create(ctx, export, newID)
}

func (p Part) check() string {
	seen := map[string]bool{"": true}
	for i, message := range p.Messages {
		if seen[message.ID] || message.Content == nil || !slices.Contains([]llm.Role{llm.User, llm.Assistant, llm.Tool}, message.Role) {
			return fmt.Sprintf("message %d needs a role, content and an id of its own", i+1)
		}
		seen[message.ID] = true
	}
	return ""
}

func (s *Store) create(ctx context.Context, export Export, id string) (Info, error) {
	now := time.Now().UnixMilli()
	info := Info{ID: id, Title: shorten(export.Title, maxTitle), Created: cmp.Or(export.Created, now), Updated: now, Messages: len(export.Messages)}
	c := s.at(id)
	ops := append([]records.Op{records.Expect(c.headKey, nil)}, c.puts(export.Part, info)...)
	for name, part := range export.Children {
		ops = append(ops, c.child(name).puts(part, Info{ID: name, Created: now, Updated: now, Messages: len(part.Messages)})...)
	}
	return info, c.commit(ctx, ops...)
}

func (c *Conversation) puts(part Part, info Info) []records.Op {
	ops := []records.Op{put(c.headKey, head{format, info})}
	for i, message := range part.Messages {
		ops = append(ops, put(c.messageKey(i), message))
	}
	for name, value := range part.Notes {
		ops = append(ops, records.Put(c.noteKey(name), value))
	}
	return ops
}
