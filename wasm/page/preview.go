package page

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/nearpath"
	"tabkeel/tools/outside"
	pagetools "tabkeel/tools/page"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
	"tabkeel/vfs"
)

const (
	previewModule = "preview.js"
	wayOut        = "WebRTC and connection hints cannot be blocked here, so its code could send out the project's unprotected files"
)

// Preview is a page of the workspace that runs for the model to read and operate. All that it
// knows comes from the user's files, so the workspace is its origin.
type Preview struct {
	Run task.Run
	// Unattended makes the call under which the running page is asked.
	Unattended func(context.Context) *tools.Call
	// Sealed is the host's word that nothing can leave the frame. The frame checks it before it runs a page.
	Sealed  bool
	Mode    func() policy.Mode
	Sources *outside.Sources

	// front says that the preview was used after the user's page and the tabs.
	front atomic.Bool
	// shared says that the page toolset is on, and reaches the preview too.
	shared bool
	// mu lets one page start at a time, and guards the fields below.
	mu sync.Mutex
	// own are the page tools that stand in for that toolset, and confined says that their page is sealed.
	own      []*tools.Tool
	confined bool
}

type previewArgs struct {
	Path string `json:"path,omitempty"`
}

// Tool returns the preview tool.
func (p *Preview) Tool() *tools.Tool {
	tool := tools.Tool{
		Name: "preview", Description: "Run index.html or path; gives its outline and console. Page tools then operate it.",
		Effect: policy.Read, Toolset: "code", Origin: policy.Workspace,
		// The first call also downloads esbuild.
		Timeout: 3 * time.Minute,
	}
	if !p.Sealed {
		tool.Effect = policy.Act
		tool.Target = func(_ context.Context, call *tools.Call) (tools.Proposal, error) {
			return tools.Proposal{Target: "Run " + cmp.Or(gjson.GetBytes(call.Args, "path").Str, "index.html") + ". " + wayOut + "."}, nil
		}
	}
	return nearpath.Suggesting(tools.New(tool, p.open))
}

func (p *Preview) open(ctx context.Context, call *tools.Call, args previewArgs) (json.RawMessage, error) {
	name, err := pageNamed(call.Files, args.Path)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	sealed := p.Sealed
	start := func() (json.RawMessage, error) {
		return p.Run(ctx, call, previewModule, map[string]any{"op": "open", "path": name, "unsealed": !sealed})
	}
	seen, err := start()
	if gjson.GetBytes(seen, "unsealed").Bool() {
		if !p.Mode().Permits(policy.Act) {
			return nil, tools.Fail(tools.Denied, "The page cannot run in Plan mode: "+wayOut+".", "Use build to find its errors.")
		}
		if err := call.Confirm(wayOut); err != nil {
			return nil, err
		}
		sealed = false
		seen, err = start()
	}
	if err != nil || !gjson.GetBytes(seen, "running").Bool() {
		return seen, err
	}
	p.front.Store(true)
	p.offerTools(sealed)
	return seen, nil
}

// pageNamed gives the workspace path of an HTML file, or of a folder's index.html.
func pageNamed(files *vfs.View, given string) (string, error) {
	page, err := files.Locate(cmp.Or(given, "index.html"))
	if err != nil {
		return "", err
	}
	info, err := files.Stat(page)
	if err == nil && info.IsDir() {
		page.Name = path.Join(page.Name, "index.html")
		_, err = files.Stat(page)
	}
	if err == nil && page.Store != vfs.Workspace {
		err = tools.Fail(tools.InvalidArguments, page.String()+" is not in the workspace.", "Copy it there first.")
	}
	return page.Name, cmp.Or(err, files.Check(page, vfs.Read))
}

// offerTools adds page tools that reach only the preview. In a sealed one, whatever they do only reads.
func (p *Preview) offerTools(sealed bool) {
	if p.shared || p.own != nil && p.confined == sealed {
		return
	}
	p.Sources.Registry.Remove(p.own...)
	p.own, p.confined = pagetools.On(policy.Workspace, func(context.Context, json.RawMessage, string) (pagetools.Document, error) {
		return p.document(), nil
	}), sealed
	pagetools.Calling(p.own, "the preview")
	for _, tool := range p.own {
		if sealed {
			tool.Effect = policy.Read
		}
		_ = p.Sources.Registry.Add(tool) // A tool of the host's that has the name keeps it.
	}
	p.Sources.OnChange()
}

// StepBack makes the user's page, or a tab, the default of the page tools again.
func (p *Preview) StepBack() { p.front.Store(false) }

// meant says whether a page tool's arguments mean the preview. Those that do not say mean what was used last.
func (p *Preview) meant(args json.RawMessage) bool {
	if said := gjson.GetBytes(args, "preview"); said.Exists() {
		return said.Bool()
	}
	return p != nil && p.front.Load() && !gjson.GetBytes(args, "tab").Exists()
}

// beside adds the preview to the documents of the page toolset. An approved call stays with the one that it was approved for.
func (p *Preview) beside(find pagetools.Finder, destination pagetools.Destination) (pagetools.Finder, pagetools.Destination) {
	p.shared = true
	findEither := func(ctx context.Context, args json.RawMessage, approved string) (pagetools.Document, error) {
		if approved != "" {
			p.front.Store(approved == policy.Workspace)
		}
		if approved == policy.Workspace || approved == "" && p.meant(args) {
			return p.document(), nil
		}
		return find(ctx, args, approved)
	}
	return findEither, func(args json.RawMessage) (string, error) {
		if p.meant(args) {
			return policy.Workspace, nil
		}
		return destination(args)
	}
}

func (p *Preview) document() pagetools.Document {
	return pagetools.Document{Tab: pagetools.PreviewTab, Origin: policy.Workspace, DOM: func(ctx context.Context, request pagetools.Request) (json.RawMessage, error) {
		return p.Run(ctx, p.Unattended(ctx), previewModule, map[string]any{"op": "ask", "request": request, "shared": p.shared})
	}}
}
