package api

import (
	"context"
	"time"

	agenttools "tabkeel/tools/agent"
	"tabkeel/wasm/mcp"
)

// Both waits count from the start of create, and end when every server has listed its tools or failed.
const (
	createWaitsForMCP = time.Second
	runWaitsForMCP    = 5 * time.Second
)

// MCPServer is a server whose tools the agent uses.
type MCPServer struct{ mcp.Server }

// UserQuestion is a question for the user, from the agent or from an MCP server.
type UserQuestion struct {
	agenttools.Question
	// Origin is set when an MCP server asks. The answer goes to that server.
	Origin string `json:"origin,omitempty"`
}

// mcpServers are the runtime's MCP clients.
type mcpServers struct {
	clients []*mcp.Client
	began   time.Time
}

// checkMCP refuses bad options before anything is opened.
func (r *runtime) checkMCP(servers []MCPServer) error {
	var ask mcp.Ask
	if r.answers {
		ask = func(ctx context.Context, origin, question string, options []string) (string, error) {
			return hostAnswer.ask(ctx, r.platform.Host, UserQuestion{agenttools.Question{Question: question, Options: options}, origin})
		}
	}
	named := map[string]bool{}
	for _, server := range servers {
		server.PageOrigin = r.platform.Origin
		client, err := mcp.New(server.Server, r.platform.Fetch, ask)
		if err != nil {
			return err
		}
		if named[server.Name] {
			return invalid("Two MCP servers are named "+server.Name+".", "Give each a name of its own.")
		}
		named[server.Name], r.mcp.clients = true, append(r.mcp.clients, client)
	}
	return nil
}

// startMCP comes last in create, so that a failure leaves nothing running.
func (r *runtime) startMCP(ctx context.Context, servers []MCPServer) {
	r.mcp.began = time.Now()
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan struct{}, len(servers))
	for i, client := range r.mcp.clients {
		source := r.newSource("mcp", servers[i].Name)
		go func() {
			client.Run(life, source)
			ended <- struct{}{}
		}()
	}
	r.onClose(func() {
		stop()
		for range servers {
			<-ended
		}
	})
	r.mcp.await(ctx, createWaitsForMCP)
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
