package bundle

import (
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// codeName stands for Job.Code in errors and source maps.
const codeName = "<code>"

// Bundled is one ES module for the sandbox, or the errors that prevent it.
type Bundled struct {
	Code string `json:"code"`
	// Map is a source map, whose sources are paths as tools take them.
	Map string `json:"map"`
	Report
}

// Bundle joins a file or some code with all that it imports.
func (s Stores) Bundle(job Job) (*Bundled, error) {
	options := s.options(api.LoaderDataURL)
	options.Sourcemap, options.SourcesContent = api.SourceMapExternal, api.SourcesContentExclude
	// Code reads the names of its classes and sets NODE_ENV. By default a bundle changes the one and fixes the other.
	options.KeepNames = true
	options.Define = map[string]string{"process.env.NODE_ENV": "process.env.NODE_ENV"}
	options.Plugins = append(options.Plugins, provided(job.External))
	if job.Entry == "" {
		options.Stdin = &api.StdinOptions{Contents: job.Code, Sourcefile: codeName, ResolveDir: s.workspace(), Loader: api.LoaderTS}
	} else {
		absolute, err := s.absolute(job.Entry)
		if err != nil {
			return nil, err
		}
		options.EntryPoints = []string{absolute}
	}
	result := api.Build(options)
	bundled := &Bundled{Report: s.report(result.Errors, nil)}
	var err error
	for _, file := range result.OutputFiles {
		if path.Ext(file.Path) == ".js" {
			bundled.Code = withMainCheck(string(file.Contents))
		} else if matched, _ := path.Match("*.js.map", path.Base(file.Path)); matched {
			bundled.Map, err = withToolPaths(file.Contents)
		}
	}
	if bundled.Map == "" && len(bundled.Errors) == 0 {
		bundled.Errors = []Problem{{File: job.Entry, Message: "This is not a script. Name a JavaScript or TypeScript file."}}
	}
	return bundled, err
}

// withMainCheck respells require.main === module, which is never true in a
// bundle, so that a script would do nothing. Columns stay where they are.
func withMainCheck(code string) string {
	check := regexp.MustCompile(`__require\.main [!=]==? module\d*\b|\bmodule\d* [!=]==? __require\.main\b`)
	return check.ReplaceAllStringFunc(code, func(found string) string {
		test := "import.meta.main"
		if strings.Contains(found, "!") {
			test = "!" + test
		}
		return test + strings.Repeat(" ", len(found)-len(test))
	})
}

// provided stands in for the sandbox's modules. The stubs are CommonJS, so that
// both import and require work without a list of each module's exports.
func provided(names []string) api.Plugin {
	const namespace = "tabkeel"
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^[^./]"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if !slices.Contains(names, args.Path) {
				return api.OnResolveResult{}, nil
			}
			return api.OnResolveResult{Path: args.Path, Namespace: namespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new("module.exports = globalThis.__tabkeel_require(" + strconv.Quote(args.Path) + ")")}, nil
		})
	}}
}

// withToolPaths respells a source map's sources, which esbuild gives as URLs.
func withToolPaths(encoded []byte) (string, error) {
	var sourceMap struct {
		Version  int      `json:"version"`
		Sources  []string `json:"sources"`
		Names    []string `json:"names"`
		Mappings string   `json:"mappings"`
	}
	if err := json.Unmarshal(encoded, &sourceMap); err != nil {
		return "", err
	}
	for i, source := range sourceMap.Sources {
		if plain, err := url.PathUnescape(source); err == nil {
			source = plain
		}
		sourceMap.Sources[i] = spelled(source)
	}
	encoded, err := json.Marshal(sourceMap)
	return string(encoded), err
}
