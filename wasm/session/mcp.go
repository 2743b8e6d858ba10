package session

import (
	"context"
	"sync"
	"time"

	agenttools "tabkeel/tools/agent"
	"tabkeel/tools/outside"
	"tabkeel/wasm/mcp"
)

// Both waits count from the start of create, and end when every server has listed its tools or failed.
const (
	createWaitsForMCP = time.Second
	runWaitsForMCP    = 5 * time.Second
)

// MCPServer is a server whose tools the agent uses.
type MCPServer struct{ mcp.Server }

// mcpServers are an agent's MCP clients.
type mcpServers struct {
	options []MCPServer
	clients []*mcp.Client
	began   time.Time
	running sync.WaitGroup
}

// newMCPServers refuses bad options, and connects to nothing.
func newMCPServers(platform Platform, host Host, options Options) (*mcpServers, error) {
	var ask mcp.Ask
	if options.Answer {
		ask = func(ctx context.Context, origin, question string, choices []string) (string, error) {
			return host.Answer(ctx, UserQuestion{agenttools.Question{Question: question, Options: choices}, origin})
		}
	}
	servers, named := &mcpServers{options: options.MCP}, map[string]bool{}
	for _, server := range options.MCP {
		server.PageOrigin = platform.Origin
		client, err := mcp.New(server.Server, platform.Fetch, ask)
		if err != nil {
			return nil, err
		}
		if named[server.Name] {
			return nil, invalid("Two MCP servers are named "+server.Name+".", "Give each a name of its own.")
		}
		named[server.Name], servers.clients = true, append(servers.clients, client)
	}
	return servers, nil
}

// start keeps each server's tools in a source, until life ends.
func (s *mcpServers) start(ctx, life context.Context, sources *outside.Sources) {
	s.began = time.Now()
	for i, client := range s.clients {
		source := sources.Add("mcp", s.options[i].Name)
		s.running.Go(func() { client.Run(life, source) })
	}
	s.await(ctx, createWaitsForMCP)
}

func (s *mcpServers) await(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithDeadline(ctx, s.began.Add(limit))
	defer cancel()
	for _, client := range s.clients {
		select {
		case <-client.Tried():
		case <-ctx.Done():
		}
	}
}
