package main

import (
	"fmt"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// lendModulesToMemfs gives memfs and unenv, which are parts of the sandbox's Node, that Node's own modules.
func lendModulesToMemfs(build esbuild.PluginBuild) {
	build.OnLoad(esbuild.OnLoadOptions{Filter: `.`, Namespace: "borrowed"},
		func(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
			module := fmt.Sprintf(`module.exports = require("./web/modules/code/runtime/files/borrowed").borrow(%q)`, args.Path)
			return esbuild.OnLoadResult{Contents: &module, ResolveDir: "."}, nil
		})
	build.OnResolve(esbuild.OnResolveOptions{Filter: `^node:`},
		func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
			borrows := strings.Contains(args.Importer, "@jsonjoy.com") || strings.Contains(args.Importer, "unenv")
			if !borrows || build.InitialOptions.Platform == esbuild.PlatformNode {
				return esbuild.OnResolveResult{}, nil
			}
			return esbuild.OnResolveResult{Path: args.Path, Namespace: "borrowed"}, nil
		})
}
