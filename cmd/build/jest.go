package main

import esbuild "github.com/evanw/esbuild/pkg/api"

const jestFolder = "./web/modules/code/testing/jest/"

// adjustJest fits Jest's packages to a sandbox in which they share one global object with the tests.
func adjustJest(options *esbuild.BuildOptions) {
	adjustRunner(options)
	// They look up their own files only to tidy stack traces, and Babel and Prettier only to write inline snapshots.
	options.Define["require.resolve"] = "String"
	options.Alias = map[string]string{
		"jest-circus-adapter": "./node_modules/jest-circus/build/jestAdapterInit.js",
		"node:async_hooks":    jestFolder + "running-step.ts",
		// It would patch the fs that the tests get.
		"graceful-fs": "node:fs",
		// It brings Babel, only to load a snapshot resolver.
		"@jest/transform": jestFolder + "left-out.ts",
		// The fake clock would replace their functions too, which under Jest it cannot reach.
		"timers":          jestFolder + "left-out.ts",
		"timers/promises": jestFolder + "left-out.ts",
	}
}
