package main

import (
	"encoding/json"
	"io/fs"
	"os"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// resolveSample gives the import "sample:project" the texts of the IDE's sample project, by path.
func resolveSample(build esbuild.PluginBuild) {
	build.OnResolve(esbuild.OnResolveOptions{Filter: `^sample:project$`},
		func(esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
			return esbuild.OnResolveResult{Path: "project", Namespace: "sample"}, nil
		})
	build.OnLoad(esbuild.OnLoadOptions{Filter: `.`, Namespace: "sample"},
		func(esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
			project, texts := os.DirFS("web/ide/sample/project"), map[string]string{}
			err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := fs.ReadFile(project, name)
				texts[name] = string(data)
				return err
			})
			if err != nil {
				return esbuild.OnLoadResult{}, err
			}
			encoded, err := json.Marshal(texts)
			return esbuild.OnLoadResult{Contents: new(string(encoded)), Loader: esbuild.LoaderJSON}, err
		})
}
