package main

import esbuild "github.com/evanw/esbuild/pkg/api"

// adjustTypeScript gives the compiler its libraries, as the import "typescript:libraries".
func adjustTypeScript(options *esbuild.BuildOptions) {
	// Naming each closure as it is made would slow the checker, which reads no names.
	options.KeepNames = false
	options.Define = map[string]string{"__filename": `"/typescript.js"`, "__dirname": `"/"`}
	options.External = []string{"source-map-support"}
	options.Plugins = append(options.Plugins, textsAs("typescript:libraries", "node_modules/typescript6/lib", "lib*.d.ts"))
}
