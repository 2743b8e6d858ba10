package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// bundledInputs are the files that any bundle has read so far. Every bundle gets
// its options from one function, which adds recordInputs, so none can be left out.
var bundledInputs = map[string]struct{}{}

func recordInputs(build esbuild.PluginBuild) {
	build.InitialOptions.Metafile = true
	build.OnEnd(func(result *esbuild.BuildResult) (esbuild.OnEndResult, error) {
		if len(result.Errors) > 0 {
			return esbuild.OnEndResult{}, nil
		}
		// Decoding adds to the map.
		metafile := struct{ Inputs map[string]struct{} }{bundledInputs}
		return esbuild.OnEndResult{}, json.Unmarshal([]byte(result.Metafile), &metafile)
	})
}

// goModules gives the modules that are linked into the wasm files and the command.
func goModules() ([]component, error) {
	inBrowser := []string{"./cmd/calculator"}
	for _, module := range modules {
		inBrowser = append(inBrowser, module.source)
	}
	var found []component
	// The command is listed for one platform, so that every machine writes the same file.
	for platform, args := range map[string][]string{"GOOS=js GOARCH=wasm": inBrowser, "GOOS=linux GOARCH=amd64": {"./cmd/tabkeel"}} {
		const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} (Go)\t{{.Dir}}{{end}}{{end}}"
		list := exec.Command("go", append([]string{"list", "-deps", "-f", format}, args...)...)
		list.Env, list.Stderr = append(os.Environ(), strings.Fields(platform)...), os.Stderr
		listed, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		for line := range strings.Lines(string(listed)) {
			name, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
			found = append(found, component{name, dir})
		}
	}
	return distinct(found), nil
}
