//go:build js && wasm

// Command wasm is the runtime: it joins the public API to the browser.
package main

import (
	"context"
	"syscall/js"

	"tabkeel/vfs"
	"tabkeel/wasm/api"
	"tabkeel/wasm/browser"
)

func main() {
	// web/sdk/thread.ts sets this on the stand-in for the global object.
	boot := js.Global().Get("tabkeel")
	port := browser.NewPort(boot.Get("port"))
	server := api.NewServer(api.Platform{
		Host:      port,
		Origin:    browser.Self().Get("origin").String(),
		Fetch:     browser.Fetch,
		Charsets:  browser.Charsets{Loader: boot},
		Normalize: browser.Normalize,
		OpenWorkspace: func(ctx context.Context) (vfs.Config, api.Workspace, error) {
			chosen := boot.Get("workspace")
			config, name, err := browser.OpenWorkspace(ctx, chosen)
			config.Yield = browser.NewYielder().Yield
			workspace := api.Workspace{ID: config.ID, Name: name, Kind: "folder"}
			if chosen.Type() == js.TypeString {
				workspace.Kind = "opfs"
			}
			return config, workspace, err
		},
	})
	port.Serve(server.Handle)
	select {}
}
