package main

import esbuild "github.com/evanw/esbuild/pkg/api"

// adjustAVA opens the folder that AVA does not export, and bundles the package that it requires only at run time.
func adjustAVA(options *esbuild.BuildOptions) {
	adjustRunner(options)
	options.Alias["ava-lib"] = "./node_modules/ava/lib"
	options.Plugins = append(options.Plugins, esbuild.Plugin{Name: "concordance", Setup: func(build esbuild.PluginBuild) {
		build.OnLoad(esbuild.OnLoadOptions{Filter: `ava.lib.concordance\.js$`},
			func(esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
				return esbuild.OnLoadResult{Contents: new(`export default () => require("concordance");`)}, nil
			})
	}})
}
