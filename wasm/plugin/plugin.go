// Package plugin makes tools of WASI modules, which the page runs in its sandbox.
package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/outside"
)

const (
	// version is that of the convention by which a plugin describes and runs its tools.
	version    = 1
	maxPlugins = 32
	// maxCalls is how many calls of one plugin run at once. Each has a frame.
	maxCalls = 4
	// startWait is how long a new agent waits for its plugins. Slower ones join it later.
	startWait = 10 * time.Second
	// loadTimeout covers the download and the description.
	loadTimeout = time.Minute
	// A call's timeout, in milliseconds: when the tool names none, and at most.
	callTimeout, maxCallTimeout = 30_000, 600_000
)

// PluginCommand asks the page to run a WASI module once, in the sandbox.
type PluginCommand struct {
	URL   string   `json:"url"`
	Args  []string `json:"args"`
	Stdin string   `json:"stdin"`
}

// Sandbox runs a command, and answers {stdout, stderr, exit, origin} or {problem}.
type Sandbox func(context.Context, PluginCommand) (json.RawMessage, error)

// plugin is a WASI command that offers tools.
type plugin struct {
	url, name string
	sandbox   Sandbox
	turns     chan struct{}
}

// Check refuses a list of URLs that cannot be loaded.
func Check(urls []string) error {
	if len(urls) > maxPlugins || slices.Contains(urls, "") {
		return tools.Fail(tools.InvalidArguments, fmt.Sprintf("plugins must be at most %d URLs, none of them empty.", maxPlugins), "Correct that list.")
	}
	return nil
}

// Load gives each plugin a source, which also hears of its failure. A slow one goes on loading until life ends.
func Load(ctx, life context.Context, urls []string, sandbox Sandbox, sources *outside.Sources) {
	patience, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	var loading []chan struct{}
	for i, url := range urls {
		if slices.Contains(urls[:i], url) {
			continue
		}
		file, _, _ := strings.Cut(url, "?")
		p := &plugin{url, strings.TrimSuffix(path.Base(file), ".wasm"), sandbox, make(chan struct{}, maxCalls)}
		source := sources.Add("plugin", p.name)
		source.Report(tools.Fail(tools.Unavailable, "The plugin is still loading.", "Wait for the event tools."))
		earlier, done := loading, make(chan struct{})
		loading = append(loading, done)
		go func() {
			defer close(done)
			offers, err := p.describe(life)
			// Of two tools with one name the first keeps it, which should not depend on the network.
			awaitAll(patience, earlier)
			source.Replace(offers)
			source.Report(err)
		}()
	}
	awaitAll(patience, loading)
}

func awaitAll(ctx context.Context, signals []chan struct{}) {
	for _, done := range signals {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

func (p *plugin) describe(ctx context.Context) ([]outside.Offer, error) {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	stdout, origin, err := p.run(ctx, "", "describe")
	if err != nil && ctx.Err() != nil {
		err = p.fail(tools.Timeout, "It did not load and describe its tools within a minute.", "Check its server, and that `describe` ends.")
	}
	if err != nil {
		return nil, err
	}
	description := gjson.Parse(stdout)
	list := description.Get("tools")
	if description.Get("version").Num != version || !list.IsArray() {
		return nil, p.fail(tools.Failed, `Its description is not {"version": 1, "tools": […]}.`, "Correct it, or update Tabkeel if its version is later.")
	}
	var offers []outside.Offer
	for _, tool := range list.Array() {
		name := tool.Get("name").Str
		offers = append(offers, outside.Offer{
			Origin: origin,
			Definition: outside.Definition{
				Name: name, Description: tool.Get("description").Str,
				InputSchema: json.RawMessage(tool.Get("inputSchema").Raw), Annotations: json.RawMessage(tool.Get("annotations").Raw),
				Timeout: cmp.Or(int(min(max(tool.Get("timeout").Num, 0), maxCallTimeout)), callTimeout),
			},
			Execute: func(ctx context.Context, call *tools.Call) (json.RawMessage, error) {
				result, _, err := p.run(ctx, string(call.Args), "call", name)
				return json.RawMessage(result), err
			},
		})
	}
	return offers, nil
}

// run runs the module once, and returns the JSON that it wrote and the origin that it came from.
func (p *plugin) run(ctx context.Context, stdin string, args ...string) (stdout, origin string, err error) {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
		return "", "", ctx.Err()
	}
	answer, err := p.sandbox(ctx, PluginCommand{p.url, args, stdin})
	if err != nil {
		return "", "", err
	}
	outcome := gjson.ParseBytes(answer)
	problem, exit := outcome.Get("problem"), outcome.Get("exit").Int()
	stdout = outcome.Get("stdout").Str
	switch {
	case problem.Exists():
		err = p.fail(tools.Code(problem.Get("code").Str), problem.Get("message").Str, problem.Get("hint").Str)
	case exit != 0:
		err = p.fail(tools.Failed, cmp.Or(strings.TrimSpace(outcome.Get("stderr").Str), fmt.Sprintf("It exited with status %d.", exit)),
			"Correct the call if the message says how; otherwise tell the user.")
	case !json.Valid([]byte(stdout)):
		err = p.fail(tools.Failed, fmt.Sprintf("Its output is not one JSON value: %.100q.", stdout), "The plugin must write its log to stderr.")
	}
	return stdout, outcome.Get("origin").Str, err
}

func (p *plugin) fail(code tools.Code, message, hint string) error {
	return tools.Fail(code, "Plugin "+p.name+": "+message, hint)
}
