package bundle

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	javaScript = "text/javascript;charset=utf-8"
	css        = "text/css;charset=utf-8"
)

// source is a script or a stylesheet of a page: the file of that name, or a text inside it.
type source struct {
	name, text string
	inline     bool
}

// bundleModules gives the tags for all module scripts. They make one bundle, so that they share what they import.
func (p *page) bundleModules() (tags, sourceMap string) {
	if len(p.modules) == 0 {
		return "", ""
	}
	for _, file := range p.build(p.modules, api.LoaderJS, "import") {
		switch {
		case strings.HasSuffix(file.Path, ".js"):
			script := append(file.Contents, "//# sourceURL=bundle:///page.js\n"...)
			tags += `<script type="module" src="` + dataURL(javaScript, script) + `"></script>`
		case strings.HasSuffix(file.Path, ".css"):
			tags = `<link rel="stylesheet" href="` + dataURL(css, file.Contents) + `">` + tags
		case strings.HasSuffix(file.Path, ".js.map"):
			var err error
			if sourceMap, err = withToolPaths(file.Contents); err != nil {
				p.errors = append(p.errors, api.Message{Text: err.Error()})
			}
		}
	}
	return tags, sourceMap
}

func (p *page) stylesheet(from source) string {
	for _, file := range p.build([]source{from}, api.LoaderCSS, "@import") {
		if strings.HasSuffix(file.Path, ".css") {
			return string(file.Contents)
		}
	}
	return ""
}

// build bundles sources with the defaults of Vite's development server.
func (p *page) build(sources []source, loader api.Loader, keyword string) []api.OutputFile {
	options := p.options(api.LoaderDataURL)
	options.Stdin = &api.StdinOptions{Loader: loader, Sourcefile: "page:", ResolveDir: p.workspace()}
	for i := range sources {
		options.Stdin.Contents += fmt.Sprintf("%s \"page:%d\";\n", keyword, i)
	}
	if loader == api.LoaderJS {
		options.Sourcemap, options.SourcesContent = api.SourceMapExternal, api.SourcesContentExclude
	}
	options.JSX = api.JSXAutomatic
	options.Plugins = []api.Plugin{{Name: "served", Setup: p.resolveServed}}
	p.configure(&options, path.Join(p.workspace(), sources[0].name), p.pageSources(sources, loader))
	result := api.Build(options)
	p.errors, p.warnings = append(p.errors, result.Errors...), append(p.warnings, result.Warnings...)
	for _, file := range result.OutputFiles {
		if extension, name := path.Ext(file.Path), path.Base(sources[0].name); extension != ".map" {
			p.outputs = append(p.outputs, Output{strings.TrimSuffix(name, path.Ext(name)) + extension, len(file.Contents)})
		}
	}
	return result.OutputFiles
}

// inlineSuffix tells the texts of one HTML file apart. It shows in no problem and no source map.
const inlineSuffix = "?inline-text="

func (p *page) pageSources(sources []source, loader api.Loader) api.Plugin {
	return api.Plugin{Name: "page", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^page:\d+$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			index, err := strconv.Atoi(strings.TrimPrefix(args.Path, "page:"))
			if err != nil || index >= len(sources) {
				return api.OnResolveResult{}, err
			}
			result := api.OnResolveResult{Path: path.Join(p.workspace(), sources[index].name)}
			if sources[index].inline {
				result.Suffix, result.PluginData = inlineSuffix+strconv.Itoa(index), inlineText{text: sources[index].text, loader: loader}
			}
			return result, nil
		})
	}}
}

// resolveServed finds what a server would: "/logo.svg", and a stylesheet's pictures, which may be missing.
func (p *page) resolveServed(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		picture, rooted := args.Kind == api.ResolveCSSURLToken, strings.HasPrefix(args.Path, "/")
		if !isLocal(args.Path) || !picture && !rooted || args.PluginData == (aliased{}) || args.Kind == api.ResolveEntryPoint {
			return api.OnResolveResult{}, nil
		}
		folder := strings.TrimPrefix(args.ResolveDir, p.workspace())
		if rooted {
			folder = path.Dir(p.name)
		}
		problem := []api.Message{{Text: missing(args.Path)}}
		if rooted && !picture {
			// An import may leave out its extension.
			options := api.ResolveOptions{Importer: args.Importer, ResolveDir: p.root, Kind: args.Kind}
			if found := build.Resolve("."+args.Path, options); len(found.Errors) == 0 && path.Join(p.workspace(), folder) == p.root {
				return api.OnResolveResult{Path: found.Path, Suffix: found.Suffix}, nil
			}
		}
		switch name, found := p.locate(folder, args.Path); {
		case found:
			result := api.OnResolveResult{Path: path.Join(p.workspace(), name)}
			if _, query, has := strings.Cut(args.Path, "?"); has && !picture {
				result.Suffix = "?" + query
			}
			return result, nil
		case picture:
			return api.OnResolveResult{Path: "data:,", External: true, Warnings: problem}, nil
		}
		return api.OnResolveResult{Errors: problem}, nil
	})
}
