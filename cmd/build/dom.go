package main

import esbuild "github.com/evanw/esbuild/pkg/api"

// adjustDOM keeps a DOM's code on the globals that were there before its window was.
func adjustDOM(options *esbuild.BuildOptions) {
	options.Inject = []string{"./web/modules/code/testing/dom/outer-globals.ts"}
	// jsdom would look for the script of its synchronous XMLHttpRequest, which needs a process.
	options.Define = map[string]string{"require.resolve": "undefined"}
	options.External = []string{"canvas", "bufferutil", "utf-8-validate"}
}
