package session

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"tabkeel/wasm/fetch"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/llm/connect"
)

// Generation asks the page's engine for one reply, which comes back through local.write.
type Generation struct {
	Reply int    `json:"reply"`
	ID    string `json:"id"`
	// File is the page's number for model.file.
	File          int    `json:"file,omitempty"`
	ContextWindow int    `json:"contextWindow"`
	ChatTemplate  string `json:"chatTemplate,omitempty"`
	// Body is a Chat Completions request.
	Body string `json:"body"`
}

// Generated says how a generation ended. It is empty if all went well.
type Generated struct {
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
	Hint    string `json:"hint,omitempty"`
}

// ReplyPiece is the next part of a reply's event stream.
type ReplyPiece struct {
	Reply int    `json:"reply"`
	Text  string `json:"text"`
}

// LocalSource is a local model's full name, and its address unless it is a file from the user.
type LocalSource struct {
	ID  string `json:"id"`
	URL string `json:"url,omitempty"`
}

// Engine is the page's engine for models on this device, made to look like a server.
type Engine struct {
	generate Ask[Generation, Generated]
	last     atomic.Int32
	// open has an *io.PipeWriter for the number of each reply that is being written.
	open sync.Map
}

// sender answers a request with what the engine writes.
func (e *Engine) sender(config llm.Config) fetch.Func {
	return func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
		body, writer := io.Pipe()
		reply := int(e.last.Add(1))
		e.open.Store(reply, writer)
		go func() {
			defer e.open.Delete(reply)
			end, err := e.generate(ctx, Generation{reply, config.ID, config.File, config.ContextWindow, config.ChatTemplate, string(request.Body)})
			if err != nil {
				end = Generated{Code: "engine_failed", Message: err.Error(), Hint: "Try again."}
			}
			if end.Code != "" {
				err = &llm.Error{Kind: llm.Kind(end.Code), Message: end.Message, Hint: end.Hint}
			}
			_ = writer.CloseWithError(err)
		}()
		return &fetch.Response{Status: 200, Body: body}, nil
	}
}

// Write takes the next piece of a reply.
func (e *Engine) Write(piece ReplyPiece) {
	if writer, open := e.open.Load(piece.Reply); open {
		// It fails only when the reader has left, and then the generation is withdrawn.
		_, _ = io.WriteString(writer.(*io.PipeWriter), piece.Text)
	}
}

// LocateModel says where a local model's file is.
func LocateModel(_ context.Context, options ModelOptions) (LocalSource, error) {
	options.API = llm.Local
	config, err := connect.Resolve(options.Config)
	return LocalSource{config.ID, connect.Source(config)}, err
}
