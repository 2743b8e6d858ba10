// Package api is the runtime as a page sees it: the options, methods and events
// behind Tabkeel.create. It is plain Go; the browser comes in through Platform.
package api

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/text"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/fetch"
	"tabkeel/wasm/webmcp"
)

// Platform is what the runtime needs from its surroundings.
type Platform struct {
	Host Host
	// Attach makes bytes the answer to the request that ctx belongs to.
	Attach func(ctx context.Context, data []byte)
	// Tabs and Storage may be nil.
	Tabs    Tabs
	Storage Storage
	// Origin is the page's.
	Origin string
	Fetch  fetch.Func
	// ModelContext may be nil.
	ModelContext webmcp.ModelContext
	// OpenWorkspace opens the stores of the workspace that the page chose.
	OpenWorkspace func(ctx context.Context) (vfs.Config, Workspace, error)
	Charsets      text.Charsets
	// Normalize brings text to Unicode's form NFC.
	Normalize func(string) string
}

// Workspace says which files an agent works on.
type Workspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind string `json:"kind" jsonschema:"enum=folder,enum=opfs"`
}

// Server answers the requests of one page-side agent. The first must be create.
type Server struct {
	platform Platform
	methods  map[string]method
	runtime  atomic.Pointer[runtime]
}

// NewServer returns a server that waits for create.
func NewServer(platform Platform) *Server { return &Server{platform: platform, methods: methods()} }

// Handle answers one request with JSON: a result, or else a failure. Bytes that
// would be slow as JSON come in attachment.
func (s *Server) Handle(ctx context.Context, name string, params, attachment []byte) (result, failure json.RawMessage) {
	value, err := s.dispatch(ctx, name, params, attachment)
	if err == nil {
		if result, err = tools.Encode(value); err == nil {
			return result, nil
		}
	}
	failure, _ = tools.Encode(agent.AsFailure(err)) // Plain fields always encode.
	return nil, failure
}

func (s *Server) dispatch(ctx context.Context, name string, params, attachment []byte) (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = tools.Fail(tools.Failed, fmt.Sprintf("Tabkeel failed in %s: %v", name, cause), "Reload the page, and report this message.")
		}
	}()
	r := s.runtime.Load()
	if r == nil && name == "create" {
		return nil, s.create(ctx, params)
	}
	method, known := s.methods[name]
	if !known || r == nil {
		return nil, tools.Fail(tools.NotFound, fmt.Sprintf("The runtime cannot answer %q.", name), "Serve all of Tabkeel's files from one version.")
	}
	return method.call(ctx, r, name, params, attachment)
}

func (s *Server) create(ctx context.Context, params []byte) error {
	var options Options
	if err := decode("Tabkeel.create", params, &options); err != nil {
		return err
	}
	r, err := newRuntime(ctx, s.platform, options)
	if err == nil {
		s.runtime.Store(r)
	}
	return err
}
