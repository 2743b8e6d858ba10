package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// startFiles are the files of the runtime that the IDE needs before it can show a workspace, and the one
// page among the rest, since the service worker keeps no HTML on first use.
var startFiles = []string{"tabkeel.mjs", "client.js", "worker.js", "tabkeel.wasm", "preview.html"}

// runtimeOf gives the files that tabkeel.js may load.
func runtimeOf(files site) site {
	runtime := maps.Clone(files)
	maps.DeleteFunc(runtime, func(name string, _ []byte) bool {
		folder, _, _ := strings.Cut(name, "/")
		return slices.Contains([]string{"examples", "ide", "extension", "types"}, folder) || path.Ext(name) == ".ts"
	})
	return runtime
}

// assembleIDE adds ide/, which needs no file outside it. All but three files lie in a
// folder that is named for the build, so that two versions share no address.
func assembleIDE(files site) error {
	own, err := bundleApp(map[string]string{"ide": "./web/ide/main"})
	if err != nil {
		return err
	}
	if own["icon.svg"], err = os.ReadFile("web/ide/icon.svg"); err != nil {
		return err
	}
	versioned := runtimeOf(files)
	maps.Copy(versioned, own)
	for name, data := range versioned {
		files[path.Join("ide", buildMark, name)] = data
	}
	for _, name := range []string{"index.html", "manifest.json"} {
		page, err := os.ReadFile(filepath.Join("web/ide", name))
		if err != nil {
			return err
		}
		files["ide/"+name] = bytes.ReplaceAll(page, []byte("VERSION"), []byte(buildMark))
	}
	if files["index.html"], err = os.ReadFile("web/index.html"); err != nil {
		return err
	}
	var kept []string
	for _, name := range append(slices.Sorted(maps.Keys(own)), startFiles...) {
		kept = append(kept, buildMark+"/"+name)
	}
	release, err := json.Marshal(map[string]any{"version": buildMark, "files": kept})
	if err != nil {
		return err
	}
	files["ide/sw.js"], err = bundleScript("./web/ide/offline/worker", esbuild.FormatIIFE, map[string]string{"RELEASE": string(release)})
	return err
}

// bundleApp bundles sources, by their outputs' names, with their stylesheets and the chunks that they load on demand.
func bundleApp(entries map[string]string) (site, error) {
	options := bundling(esbuild.FormatESModule)
	for _, output := range slices.Sorted(maps.Keys(entries)) {
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, esbuild.EntryPoint{InputPath: entries[output], OutputPath: output})
	}
	options.Splitting, options.ChunkNames, options.Outdir = true, "chunks/[hash]", "/"
	result := esbuild.Build(options)
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("cannot bundle %v; the errors are above", entries)
	}
	files := site{}
	for _, file := range result.OutputFiles {
		_, name, _ := strings.Cut(filepath.ToSlash(file.Path), "/")
		files[name] = file.Contents
	}
	return files, nil
}
