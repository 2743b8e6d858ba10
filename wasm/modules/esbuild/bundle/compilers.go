package bundle

import (
	"encoding/json"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"tabkeel/tools"
)

// Compilers asks the project's own compilers, in the sandbox. Their end is web/modules/code/frameworks/protocol.ts.
type Compilers func(Question) (Reply, error)

// Question names paths as the sandbox does. Op is "compile" or "settings".
type Question struct {
	Op   string `json:"op"`
	Root string `json:"root"`
	Path string `json:"path"`
	Code string `json:"code"`
}

// Reply is a compiled file, or the settings of a Vite config.
type Reply struct {
	Code, Language, Mappings, CSS string
	Errors, Warnings              []Problem

	Aliases []struct {
		Find, Replacement string
		Pattern           bool
	}
	Define          map[string]string
	JSXImportSource string
}

var (
	compiledFile = regexp.MustCompile(`\.(vue|svelte|svelte(\.\w+)*\.[jt]s|s[ac]ss)$`)
	scriptFile   = regexp.MustCompile(`\.([cm]?[jt]s|[jt]sx)$`)
	styleFile    = regexp.MustCompile(`\.(css|s[ac]ss)$`)
	// frameworks/styles.ts has the same test. Here it keeps plain CSS from starting a sandbox.
	tailwindSigns = regexp.MustCompile(`@import\s+(url\()?["']tailwindcss|@(tailwind|apply|reference|theme|plugin|config|variant|utility|screen)\b|\btheme\(`)
)

// componentStyles is what a compiled component imports to get its styles.
const componentStyles = "component:styles"

// inlineText is a script or a stylesheet inside another file.
type inlineText struct {
	text   string
	loader api.Loader
	// compiled says that it needs no compiler any more.
	compiled bool
}

func (p *project) ask(op, name, code string) Reply {
	inSandbox := func(name string) string { return path.Join("/", strings.TrimPrefix(name, p.workspace())) }
	reply, err := p.compilers(Question{op, inSandbox(p.root), inSandbox(name), code})
	if err != nil {
		return Reply{Errors: []Problem{{File: inSandbox(name)[1:], Line: 1, Column: 1, Message: tools.AsError(err).Message}}}
	}
	return reply
}

func messagesOf(problems []Problem) (messages []api.Message) {
	for _, problem := range problems {
		// The place is in the source already, and is counted in characters.
		messages = append(messages, api.Message{Text: problem.Message, Detail: problem})
	}
	return messages
}

func (p *project) loadSources(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^" + componentStyles + "$"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: args.Importer, Suffix: inlineSuffix + "styles", PluginData: args.PluginData}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		if inline, is := args.PluginData.(inlineText); is {
			if inline.compiled {
				return api.OnLoadResult{Contents: &inline.text, Loader: inline.loader}, nil
			}
			return p.source(args.Path, inline.text, inline.loader), nil
		}
		query, _ := url.ParseQuery(strings.TrimPrefix(args.Suffix, "?"))
		asValue := query.Has("raw") || query.Has("url") || query.Has("inline")
		own := !strings.Contains(args.Path, "/node_modules/")
		if len(args.With) > 0 || !asValue && !compiledFile.MatchString(args.Path) && (!own || !scriptFile.MatchString(args.Path) && !styleFile.MatchString(args.Path)) {
			return api.OnLoadResult{}, nil
		}
		data, err := os.ReadFile(args.Path)
		text := string(data)
		switch {
		case err != nil && !asValue:
			return api.OnLoadResult{}, nil //nolint:nilerr // esbuild tries too, and says why it failed.
		case err != nil:
			return api.OnLoadResult{Errors: []api.Message{{Text: missing(path.Base(args.Path))}}}, nil //nolint:nilerr // Reported as a build error.
		case query.Has("raw"):
			return api.OnLoadResult{Contents: &text, Loader: api.LoaderText}, nil
		case asValue && styleFile.MatchString(args.Path):
			return styleValue(*build.InitialOptions, args.Path, query.Has("url")), nil
		case asValue:
			return api.OnLoadResult{Contents: &text, Loader: api.LoaderDataURL}, nil
		case styleFile.MatchString(args.Path):
			return p.source(args.Path, text, styleLoader(args.Path)), nil
		}
		return p.source(args.Path, text, api.LoaderDefault), nil
	})
}

func styleLoader(name string) api.Loader {
	if strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), ".module") {
		return api.LoaderLocalCSS
	}
	return api.LoaderCSS
}

// source gives a script or a stylesheet as esbuild can take it.
func (p *project) source(name, text string, loader api.Loader) api.OnLoadResult {
	styles := loader == api.LoaderCSS || loader == api.LoaderLocalCSS
	result := api.OnLoadResult{Contents: &text, Loader: loader}
	if compiledFile.MatchString(name) || styles && tailwindSigns.MatchString(text) {
		reply := p.ask("compile", name, text)
		text, result.Errors, result.Warnings = reply.Code, messagesOf(reply.Errors), messagesOf(reply.Warnings)
		if !styles {
			result.Loader = map[string]api.Loader{"js": api.LoaderJS, "jsx": api.LoaderJSX, "ts": api.LoaderTS, "tsx": api.LoaderTSX}[reply.Language]
			if strings.TrimSpace(reply.CSS) != "" {
				text += "\nimport \"" + componentStyles + "\";"
				result.PluginData = inlineText{reply.CSS, api.LoaderCSS, true}
			}
			text += sourceMapComment(name, reply.Mappings)
		}
	}
	if !styles {
		var problems []api.Message
		text, problems = p.expandGlobs(name, text)
		result.Errors = append(result.Errors, problems...)
	}
	return result
}

func sourceMapComment(name, mappings string) string {
	if mappings == "" {
		return ""
	}
	encoded, _ := json.Marshal(map[string]any{"version": 3, "sources": []string{url.PathEscape(path.Base(name))}, "mappings": mappings}) // Plain values always encode.
	return "\n//# sourceMappingURL=" + dataURL("application/json", encoded) + "\n"
}

// styleValue builds a stylesheet apart, and gives its text or its address.
func styleValue(options api.BuildOptions, name string, address bool) api.OnLoadResult {
	options.Stdin, options.EntryPoints, options.Sourcemap = nil, []string{name}, api.SourceMapNone
	built := api.Build(options)
	text := ""
	for _, file := range built.OutputFiles {
		if path.Ext(file.Path) == ".css" {
			text = string(file.Contents)
		}
	}
	if address {
		text = dataURL(css, []byte(text))
	}
	return api.OnLoadResult{Contents: &text, Loader: api.LoaderText, Errors: built.Errors, Warnings: built.Warnings}
}
