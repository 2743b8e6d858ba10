package api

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

const hostGenerate hostMethod[Generation, Generated] = "generate"

// localReplies are the replies that the engine is writing: an *io.PipeWriter for each number.
type localReplies struct {
	last atomic.Int32
	open sync.Map
}

// sender gives the way to a model: the network, or the page's engine. Nothing of a local model's reaches the network.
func (r *runtime) sender(config llm.Config) fetch.Func {
	config, err := connect.Resolve(config)
	if err != nil || config.API != llm.Local {
		return r.platform.Fetch
	}
	return func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
		body, writer := io.Pipe()
		reply := int(r.replies.last.Add(1))
		r.replies.open.Store(reply, writer)
		go func() {
			defer r.replies.open.Delete(reply)
			end, err := hostGenerate.ask(ctx, r.platform.Host, Generation{reply, config.ID, config.File, config.ContextWindow, config.ChatTemplate, string(request.Body)})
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

func (r *runtime) writeReply(_ context.Context, piece ReplyPiece) (Nothing, error) {
	if writer, open := r.replies.open.Load(piece.Reply); open {
		// It fails only when the reader has left, and then the generation is withdrawn.
		_, _ = io.WriteString(writer.(*io.PipeWriter), piece.Text)
	}
	return Nothing{}, nil
}

func (*runtime) locateModel(_ context.Context, options ModelOptions) (LocalSource, error) {
	options.API = llm.Local
	config, err := connect.Resolve(options.Config)
	return LocalSource{config.ID, connect.Source(config)}, err
}
