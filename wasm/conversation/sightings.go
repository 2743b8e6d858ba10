package conversation

import (
	"slices"

	"tabkeel/tools/seen"
	"tabkeel/wasm/llm"
)

// sightingsNote holds one note for each result that told the model of files, under
// the result's id. So they follow a fork, and end when compaction hides the result.
const sightingsNote = "seen/"

// Sightings returns what the model knew of files when it wrote its last reply, with
// the changes that the reply has made so far, and apart what that reply's results show.
func (c *Conversation) Sightings() (known, unread []seen.Sighting) {
	messages, baseline := c.Messages(), c.Baseline()
	reply := len(messages)
	for reply > 0 && messages[reply-1].Role == llm.Tool {
		reply--
	}
	for i := max(baseline.Start, baseline.Dropped); i < len(messages); i++ {
		var found []seen.Sighting
		if messages[i].Role != llm.Tool || !c.Note(sightingsNote+messages[i].ID, &found) {
			continue
		}
		if i >= reply {
			unread = append(unread, found...)
			found = slices.DeleteFunc(found, func(s seen.Sighting) bool { return s.Shown })
		}
		known = append(known, found...)
	}
	return known, unread
}
