package main

import esbuild "github.com/evanw/esbuild/pkg/api"

// adjustVitest leaves out Vite's module runner, which needs native code. The sandbox's loader does its work.
func adjustVitest(options *esbuild.BuildOptions) {
	adjustRunner(options)
	options.Alias["vite/module-runner"] = "./web/modules/code/testing/vitest/module-runner"
}
