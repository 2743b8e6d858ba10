package api

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/gate"
	"tabkeel/tools/git"
	"tabkeel/tools/outside"
	"tabkeel/tools/policy"
	"tabkeel/vfs/search"
	"tabkeel/vfs/staging"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/agent/subagent"
	"tabkeel/wasm/audit"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/recipe"
	"tabkeel/wasm/recording"
	"tabkeel/wasm/window"
)

// Options are those of Tabkeel.create that are data. The page keeps the
// functions, and says here which of them it has.
type Options struct {
	Model *ModelOptions `json:"model,omitempty"`
	Mode  policy.Mode   `json:"mode,omitempty" jsonschema:"enum=plan,enum=act"`
	// Conversation is the id of one to open or create. Without it, a new one.
	Conversation string `json:"conversation,omitempty"`
	// Instructions are added to the system prompt.
	Instructions string `json:"instructions,omitempty"`
	// Toolsets are the groups of built-in tools to offer.
	Toolsets []string      `json:"toolsets,omitempty"`
	Tools    []HostTool    `json:"tools,omitempty"`
	Policy   []policy.Rule `json:"policy,omitempty"`
	Limits   agent.Limits  `json:"limits,omitempty"`
	// StoredPolicy says that the rules are a user's saved ones. One that cannot match is then kept, not refused, for a form to show.
	StoredPolicy bool `json:"storedPolicy,omitempty"`
	// MCP lists servers whose tools the agent uses.
	MCP []MCPServer `json:"mcp,omitempty"`
	// WebMCP, unless false, gives the agent the page's tools and context.
	WebMCP *bool `json:"webmcp,omitempty"`
	// Expose registers built-in tools with modelContext: true, or names of tools and toolsets.
	Expose json.RawMessage `json:"expose,omitempty"`
	// Plugins are the URLs of WASI modules that offer tools.
	Plugins []string `json:"plugins,omitempty"`
	// Git is the author of commits where the repository's own config names none.
	Git *git.Author `json:"git,omitempty"`
	// Python configures the python tool.
	Python *PythonOptions `json:"python,omitempty"`
	// Web configures the web toolset.
	Web WebSettings `json:"web,omitempty"`
	// Record keeps the model's replies for the method recording.
	Record bool `json:"record,omitempty"`
	// Replay answers in place of the model.
	Replay *recording.Recording `json:"replay,omitempty"`
	// Approve says that the page can ask the user.
	Approve bool `json:"approve,omitempty"`
	// Answer says that the page can put the agent's questions to the user.
	Answer bool `json:"answer,omitempty"`
}

// PythonOptions are read by the page, which does the fetching.
type PythonOptions struct {
	// Packages is the URL of a folder that holds Pyodide's packages.
	Packages string `json:"packages,omitempty"`
}

// runtime is one agent with all that it works on.
type runtime struct {
	platform      Platform
	options       Options
	workspace     Workspace
	files         *staging.Workspace
	index         *search.Index
	seen          pathBatch // on their way to the files event
	registry      *tools.Registry
	conversation  *conversation.Conversation
	conversations *conversation.Store
	audit         *audit.Log
	gate          *gate.Gate
	trust         gate.Trust
	readings      *readings
	policy        *policy.Policy
	window        *window.Window
	agent         *agent.Agent
	team          *subagent.Team
	instructions  instructions
	mcp           mcpServers
	webmcp        pageTools
	tabs          webTabs
	gitAuthor     *git.Author
	web           WebSettings
	// tape is set while recording or replaying.
	tape      *recording.Tape
	replaying bool
	// answers is Options.Answer.
	answers bool
	// uploading keeps two uploads from choosing one free name.
	uploading   sync.Mutex
	persistence persistence
	tasks       tasks
	replies     localReplies
	recipes     recipe.Book
	// stopReplay is set while a recipe runs.
	stopReplay atomic.Pointer[func()]

	mu        sync.Mutex
	mode      policy.Mode
	model     *chosenModel
	hostTools map[int]*tools.Tool
	sources   []*outside.Source
	closers   []func()
}

func newRuntime(ctx context.Context, platform Platform, options Options) (*runtime, error) {
	r := &runtime{
		platform: platform, index: search.NewIndex(), registry: tools.NewRegistry(), answers: options.Answer, gitAuthor: options.Git,
		mode: cmp.Or(options.Mode, policy.ActMode), hostTools: map[int]*tools.Tool{},
	}
	if err := checkMode(r.mode); err != nil {
		return nil, err
	}
	if err := r.takeSettings(options); err != nil {
		return nil, err
	}
	if err := r.startTape(options); err != nil {
		return nil, err
	}
	if options.Model != nil {
		if _, err := r.setModel(ctx, *options.Model); err != nil {
			return nil, err
		}
	}
	if err := r.openStorage(ctx, options.Conversation); err != nil {
		return nil, err
	}
	if options.Mode == "" {
		r.restoreMode()
	}
	r.gate = &gate.Gate{
		Registry: r.registry, Policy: r.policy, Approvals: gate.NewApprovals(r.approver(options.Approve), r.trust),
		Files: r.files, Sites: r.newSites(options.Toolsets), Mode: r.currentMode, Audit: r.audit, Scope: r.workspace.ID + "/" + r.conversation.ID(),
	}
	if err := r.addToolsets(options.Toolsets); err != nil {
		return nil, err
	}
	if err := r.addTabTools(options.Toolsets); err != nil {
		return nil, err
	}
	if err := r.chooseExposed(gjson.ParseBytes(options.Expose)); err != nil {
		return nil, err
	}
	for _, tool := range options.Tools {
		if _, err := r.addTool(ctx, tool); err != nil {
			return nil, err
		}
	}
	r.readPersona(ctx)
	r.window = window.New(r.windowConfig(options))
	steps := pageSteps{r.gate, r.window, r}
	r.agent = agent.New(agent.Config{
		Conversation: r.conversation, Window: steps, Gate: steps, Limits: options.Limits, Emit: r.emit,
		Prepare: r.prepareRun, Settle: r.settle,
	})
	r.team = r.newTeam(options)
	r.followOtherTabs()
	r.startMCP(ctx, options.MCP)
	r.loadPlugins(ctx, options.Plugins)
	r.startWebMCP(ctx, options)
	return r, nil
}

func (r *runtime) prepareRun(ctx context.Context) error {
	// This tells the model of sub-agents that a reload cut short.
	if _, err := r.team.List(ctx); err != nil {
		return err
	}
	if err := r.readings.beginCounting(ctx); err != nil {
		return err
	}
	r.mcp.await(ctx, runWaitsForMCP)
	r.readInstructions(ctx)
	r.syncPage(ctx)
	return r.storeMode(ctx)
}

func (r *runtime) openStorage(ctx context.Context, conversationID string) error {
	config, workspace, err := r.platform.OpenWorkspace(ctx)
	if err != nil {
		return err
	}
	config.OnChange = func() {
		r.emit(ChangesEvent{})
		r.announce(r.changesTopic())
	}
	config.OnWrite, config.Normalize = r.followDisk(), r.platform.Normalize
	r.workspace = workspace
	if r.files, err = staging.Open(ctx, config); err != nil {
		return err
	}
	if err := r.openConversation(ctx, config.Records, config.Locks, conversationID); err != nil {
		return err
	}
	r.trust = r.newTrust(config.Records)
	r.recipes = recipe.Book{Records: config.Records}
	r.audit = audit.New(config.Records, config.ID, r.conversation.ID(), func(loss audit.Loss) { r.emit(NoticeEvent{auditNotice(loss)}) })
	return nil
}

func (r *runtime) close(context.Context, Nothing) (Nothing, error) {
	r.abortRecipe()
	r.agent.Abort()
	r.team.Stop()
	r.mu.Lock()
	closers := r.closers
	r.closers = nil
	r.mu.Unlock()
	for _, stop := range closers {
		stop()
	}
	return Nothing{}, nil
}
