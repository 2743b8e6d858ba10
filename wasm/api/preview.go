package api

import (
	"context"
	"encoding/json"
	"fmt"

	"tabkeel/tools"
	"tabkeel/tools/code/preview"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

// PreviewParams names an HTML file, and for preview.file an address that it asks for.
type PreviewParams struct {
	Page    string `json:"page"`
	Address string `json:"address,omitempty"`
}

func (r *runtime) previewPage(ctx context.Context, params PreviewParams) (page preview.Page, err error) {
	err = r.runPreview(ctx, "page", params, &page)
	return page, err
}

func (r *runtime) previewFile(ctx context.Context, params PreviewParams) (file preview.Served, err error) {
	err = r.runPreview(ctx, "served", params, &file)
	return file, err
}

func (r *runtime) runPreview(ctx context.Context, op string, params PreviewParams, result any) error {
	page, err := vfs.ParsePath(params.Page)
	if err == nil {
		err = r.guardPreview(page, vfs.Read)
	}
	if err != nil {
		return err
	}
	call := &tools.Call{Files: r.files.View(ctx, r.guardPreview), Progress: func(any) {}}
	data, err := r.runTask(ctx, call, "esbuild.wasm", map[string]string{"op": op, "entry": page.Name, "address": params.Address})
	if err != nil {
		return err
	}
	return json.Unmarshal(data, result)
}

// guardPreview lets in only the workspace's files that the build tool could read without asking.
// The model may have written the page, and what the page prints can be sent to it.
func (r *runtime) guardPreview(path vfs.Path, access vfs.Access) error {
	build := policy.Subject{Tool: "build", Toolset: "code", Effect: policy.Read}
	if access != vfs.Write && path.Store == vfs.Workspace && r.policy.Path(build, path, policy.Read).Action == policy.Allow {
		return nil
	}
	return tools.Fail(tools.Denied, fmt.Sprintf("A preview may not use %s.", path), "Use a file of the workspace that is not protected.")
}
