package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// textsAs gives an import the texts of the files under folder whose names match pattern, by path.
func textsAs(specifier, folder, pattern string) esbuild.Plugin {
	return esbuild.Plugin{Name: specifier, Setup: func(build esbuild.PluginBuild) {
		build.OnResolve(esbuild.OnResolveOptions{Filter: "^" + specifier + "$"},
			func(esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
				return esbuild.OnResolveResult{Path: "texts", Namespace: specifier}, nil
			})
		build.OnLoad(esbuild.OnLoadOptions{Filter: `.`, Namespace: specifier},
			func(esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
				texts, err := readTexts(os.DirFS(folder), pattern)
				if err != nil {
					return esbuild.OnLoadResult{}, err
				}
				encoded, err := json.Marshal(texts)
				return esbuild.OnLoadResult{Contents: new(string(encoded)), Loader: esbuild.LoaderJSON}, err
			})
	}}
}

func readTexts(folder fs.FS, pattern string) (map[string]string, error) {
	texts := map[string]string{}
	return texts, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if matched, _ := path.Match(pattern, path.Base(name)); err != nil || entry.IsDir() || !matched {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		texts[name] = string(data)
		return err
	})
}
