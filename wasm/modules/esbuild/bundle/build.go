package bundle

import (
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Built is the data of the build tool.
type Built struct {
	Built bool `json:"built"`
	Report
	Outputs []Output `json:"outputs,omitempty"`
}

// Output is a script or a stylesheet that the build would write.
type Output struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

// Build bundles entry to see what is wrong with it.
func (s Stores) Build(entry string, compilers Compilers) (*Built, error) {
	absolute, err := s.absolute(entry)
	if err != nil {
		return nil, err
	}
	if name, inWorkspace := strings.CutPrefix(absolute, s.workspace()+"/"); inWorkspace && isPage(name) {
		p, _, err := s.buildPage(name, compilers)
		if err != nil {
			return nil, err
		}
		built := &Built{Built: len(p.errors) == 0, Report: s.report(p.errors, p.warnings)}
		if built.Built {
			built.Outputs = p.outputs
		}
		return built, nil
	}
	project, options := s.projectOf(absolute, compilers), s.options(api.LoaderFile)
	project.configure(&options, absolute)
	options.EntryPoints = []string{absolute}
	// Code for Node builds as well as code for a page.
	options.External = append(nodeModules(), "node:*")
	result := api.Build(options)
	built := &Built{Built: len(result.Errors) == 0, Report: s.report(result.Errors, append(project.doubts, result.Warnings...))}
	for _, file := range result.OutputFiles {
		if extension := path.Ext(file.Path); extension == ".js" || extension == ".css" {
			built.Outputs = append(built.Outputs, Output{path.Base(file.Path), len(file.Contents)})
		}
	}
	return built, nil
}

// options are those that Build and Page share. media loads pictures, fonts and the like.
func (s Stores) options(media api.Loader) api.BuildOptions {
	loaders := map[string]api.Loader{".js": api.LoaderJSX}
	for extension := range strings.FieldsSeq("png jpg jpeg gif webp avif svg ico bmp woff woff2 ttf otf eot mp3 mp4 ogg wav webm pdf wasm") {
		loaders["."+extension] = media
	}
	return api.BuildOptions{
		AbsWorkingDir: s.workspace(),
		// A source map's paths are relative to this. Nothing is written there.
		Outdir:   s.workspace(),
		Bundle:   true,
		Format:   api.FormatESModule,
		Platform: api.PlatformBrowser,
		Charset:  api.CharsetUTF8,
		Loader:   loaders,
		LogLevel: api.LogLevelSilent,
		Plugins:  []api.Plugin{{Name: "served", Setup: keepServedURLs}},
	}
}

// keepServedURLs leaves url(/logo.png) alone: it names a place on the user's server, not a file.
func keepServedURLs(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^/"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{External: args.Kind == api.ResolveCSSURLToken}, nil
	})
}

// nodeModules are the modules of Node that can be named without "node:".
func nodeModules() []string {
	return strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram
		diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process
		punycode querystring readline repl stream string_decoder timers tls tty url util v8 vm wasi worker_threads zlib`)
}
