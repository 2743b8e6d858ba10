// Package markup finds the calls and the thinking that a model wrote in its text,
// where a server did not know the model's way of marking them.
package markup

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/wasm/llm"
)

// Reader stands between one reply and its listener, who hears no markup.
type Reader struct {
	request  llm.Request
	listener llm.Listener

	// sources has an entry for each block that the model has opened.
	sources []*source
	// told has one for each block that the listener knows of.
	told []told
	// stalled says that the rest is told when the reply has ended.
	stalled bool
}

type source struct {
	// first is the index, for the listener, of the first block that is made from this one.
	first int
	// scanner is nil unless the block is text.
	scanner *scanner
	text    strings.Builder
}

type told struct {
	kind llm.BlockType
	size int
}

// NewReader returns a reader of the reply to request.
func NewReader(request llm.Request, listener llm.Listener) *Reader {
	request.Tools = append(slices.Clip(request.Tools), request.Choices...)
	return &Reader{request: request, listener: listener}
}

// Listener is what the model is to be given.
func (r *Reader) Listener() llm.Listener {
	listener := r.listener
	listener.Delta = r.delta
	listener.Retry = func(retry llm.Retry) {
		if r.sources, r.told, r.stalled = nil, nil, false; r.listener.Retry != nil {
			r.listener.Retry(retry)
		}
	}
	return listener
}

func (r *Reader) delta(delta llm.Delta) {
	if r.stalled = r.stalled || r.listener.Delta == nil || delta.Index > len(r.sources); r.stalled {
		return
	}
	if delta.Index == len(r.sources) && !r.open(delta.Type) {
		return
	}
	from := r.sources[delta.Index]
	if from.scanner == nil {
		delta.Index = from.first
		r.told[delta.Index].size += len(delta.Text)
		r.listener.Delta(delta)
		return
	}
	from.text.WriteString(delta.Text)
	from.scanner.scan(from.text.String())
	r.tellPieces(delta.Index)
}

// open adds a source, unless it is not yet known how many blocks come before it.
func (r *Reader) open(kind llm.BlockType) bool {
	if last := len(r.sources) - 1; last >= 0 && r.sources[last].scanner != nil {
		s := r.sources[last].scanner
		if r.stalled = s.at < len(s.text); r.stalled {
			return false
		}
		if len(s.pieces) == 0 {
			s.flush(llm.Text)
			r.tellPieces(last)
		}
	}
	added := &source{first: len(r.told)}
	if r.sources = append(r.sources, added); kind == llm.Text {
		added.scanner = &scanner{tools: r.request.Tools, prose: -1}
	} else {
		r.told = append(r.told, told{kind: kind})
	}
	return true
}

func (r *Reader) tellPieces(index int) {
	from := r.sources[index]
	pieces := from.scanner.pieces
	end := len(r.told)
	if index+1 < len(r.sources) {
		end = r.sources[index+1].first
		if from.first+len(pieces) > end {
			r.stalled = true
			return
		}
	}
	for i := max(end-from.first-1, 0); i < len(pieces); i++ {
		r.tell(from.first+i, pieces[i].Block, pieces[i].body)
	}
}

// tell brings the listener up to date with a block, whose text or arguments are body.
func (r *Reader) tell(index int, block llm.Block, body []byte) {
	if index == len(r.told) {
		r.told = append(r.told, told{})
	}
	known := &r.told[index]
	if known.kind != block.Type {
		known.kind = block.Type
		r.listener.Delta(llm.Delta{Index: index, Type: block.Type, ID: block.ID, Name: block.Name})
	}
	if len(body) > known.size {
		r.listener.Delta(llm.Delta{Index: index, Type: block.Type, Text: string(body[known.size:])})
		known.size = len(body)
	}
}

// Finish returns the reply with its calls and thinking in blocks of their own,
// and tells the listener what was held back. It owes nothing to how the reply arrived.
func (r *Reader) Finish(reply llm.Message) llm.Message {
	if len(reply.Content) == 0 {
		return reply
	}
	outside := sync.OnceValue(func() string { return outsideText(r.request.Messages) })
	echoes := func(call string) bool { return strings.Contains(outside(), letters(call)) }
	ended := reply.Stop == llm.StopEnd || reply.Stop == llm.StopTools
	native := reply.Calls()
	var content []llm.Block
	for _, block := range reply.Content {
		if block.Type != llm.Text {
			content = append(content, block)
			continue
		}
		s := &scanner{tools: r.request.Tools, prose: -1, echoes: echoes, whole: true, cut: !ended}
		s.scan(block.Text)
		for _, found := range s.pieces {
			if found.Type != llm.ToolCall {
				found.Text = string(found.body)
			} else if slices.ContainsFunc(native, func(call llm.Block) bool { return sameCall(call, found.Block) }) {
				continue // The server read it, and left it in the text too.
			} else {
				found.ID = tools.NewID()[:9] // Nine alphanumerics are the one form that every vendor accepts.
			}
			if found.Type != llm.Thinking {
				found.Signature, block.Signature = block.Signature, ""
			}
			content = append(content, found.Block)
		}
	}
	reply.Content = content
	if ended && len(reply.Calls()) > 0 {
		reply.Stop = llm.StopTools
	}
	for i, block := range content {
		if body := block.Text; r.listener.Delta != nil && block.Type != llm.Context {
			if block.Type == llm.ToolCall {
				body = block.Arguments
			}
			r.tell(i, block, []byte(body))
		}
	}
	return reply
}

func sameCall(a, b llm.Block) bool {
	return a.Name == b.Name && gjson.Get(cmp.Or(a.Arguments, "{}"), "@ugly").Raw == gjson.Get(b.Arguments, "@ugly").Raw
}
