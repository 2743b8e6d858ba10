package workspace

import (
	"context"
	"encoding/json"
	"fmt"

	"tabkeel/tools"
	"tabkeel/tools/code/preview"
	"tabkeel/tools/gate"
	"tabkeel/tools/policy"
	"tabkeel/tools/task"
	"tabkeel/vfs"
)

// Preview builds a page of the workspace for the person to look at, and serves a running one.
type Preview struct {
	FS      gate.Files
	Policy  *policy.Policy
	RunTask task.Run
}

// PreviewParams names an HTML file, and for preview.file an address that it asks for.
type PreviewParams struct {
	Page    string `json:"page"`
	Address string `json:"address,omitempty"`
}

// Page builds an HTML file.
func (p *Preview) Page(ctx context.Context, params PreviewParams) (page preview.Page, err error) {
	err = p.run(ctx, "build.js", "page", params, &page)
	return page, err
}

// File serves an address that the page asks for.
func (p *Preview) File(ctx context.Context, params PreviewParams) (file preview.Served, err error) {
	err = p.run(ctx, "esbuild.wasm", "served", params, &file)
	return file, err
}

func (p *Preview) run(ctx context.Context, module, op string, params PreviewParams, result any) error {
	page, err := vfs.ParsePath(params.Page)
	if err == nil {
		err = p.guard(page, vfs.Read)
	}
	if err != nil {
		return err
	}
	data, err := p.RunTask(ctx, p.Lend(ctx), module, map[string]string{"op": op, "entry": page.Name, "address": params.Address})
	if err != nil {
		return err
	}
	return json.Unmarshal(data, result)
}

// Lend makes a call that has the files which a running page may have.
func (p *Preview) Lend(ctx context.Context) *tools.Call {
	return &tools.Call{Files: p.FS.View(ctx, p.guard), Progress: func(any) {}}
}

// guard lets in only the workspace's files that the tools build and preview could read without asking.
// The model may have written the page, and what the page prints can be sent to it.
func (p *Preview) guard(path vfs.Path, access vfs.Access) error {
	allows := func(tool string) bool {
		return p.Policy.Path(policy.Subject{Tool: tool, Toolset: "code", Effect: policy.Read}, path, policy.Read).Action == policy.Allow
	}
	if access != vfs.Write && path.Store == vfs.Workspace && allows("build") && allows("preview") {
		return nil
	}
	return tools.Fail(tools.Denied, fmt.Sprintf("A preview may not use %s.", path), "Use a file of the workspace that is not protected.")
}
