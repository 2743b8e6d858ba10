package openaichat

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// details gathers OpenRouter's reasoning_details. They stream in pieces, but the
// vendor behind it checks each signature against a whole text.
type details []*detail

type detail struct {
	fields map[string]json.RawMessage
	// kind and index tell the next piece of this entry from a new one.
	kind, index string
	signed      bool
	text        strings.Builder
}

// growingField names the field of an entry that comes in pieces, if any.
func growingField(kind string) string {
	if kind == "reasoning.text" || kind == "reasoning.summary" {
		return strings.TrimPrefix(kind, "reasoning.")
	}
	return ""
}

func (d *details) add(piece gjson.Result) {
	if !piece.IsObject() {
		return
	}
	kind, index := piece.Get("type").Str, piece.Get("index").Raw
	growing := growingField(kind)
	text := piece.Get(growing).Str
	var entry *detail
	if len(*d) > 0 {
		entry = (*d)[len(*d)-1]
	}
	if entry == nil || growing == "" || entry.kind != kind || entry.index != index || entry.signed && text != "" {
		entry = &detail{fields: map[string]json.RawMessage{}, kind: kind, index: index}
		*d = append(*d, entry)
	}
	entry.text.WriteString(text)
	entry.signed = entry.signed || piece.Get("signature").Str != ""
	for name, value := range piece.Map() {
		if value.String() != "" {
			entry.fields[name] = json.RawMessage(value.Raw)
		}
	}
}

// signature is the entries as a JSON array. All came from valid JSON, so they encode.
func (d *details) signature() string {
	var entries []map[string]json.RawMessage
	for _, entry := range *d {
		if growing := growingField(entry.kind); growing != "" {
			entry.fields[growing], _ = json.Marshal(entry.text.String())
		}
		entries = append(entries, entry.fields)
	}
	encoded, _ := json.Marshal(entries)
	return string(encoded)
}
