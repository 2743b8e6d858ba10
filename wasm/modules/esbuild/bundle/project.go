package bundle

import (
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tidwall/gjson"
)

// project is the folder that an entry belongs to, built as Vite's development server would.
type project struct {
	Stores
	compilers Compilers
	// root is esbuild's path of the folder.
	root     string
	settings Reply
	// doubts say why the settings could not be read.
	doubts []api.Message
}

// bundlingSettings are the words of a Vite config that make it worth running.
var bundlingSettings = regexp.MustCompile(`\b(alias|define|jsxImportSource|preact|mergeConfig)\b`)

// projectOf finds the nearest folder with a package.json or a Vite config, and reads that config.
func (s Stores) projectOf(entry string, compilers Compilers) *project {
	p := &project{Stores: s, compilers: compilers, root: s.workspace()}
	for folder := path.Dir(entry); strings.HasPrefix(folder+"/", s.workspace()+"/"); folder = path.Dir(folder) {
		for _, name := range strings.Fields("vite.config.js vite.config.mjs vite.config.ts vite.config.cjs vite.config.mts vite.config.cts package.json") {
			if _, err := os.Stat(path.Join(folder, name)); err == nil {
				p.root = folder
				p.readSettings(path.Join(folder, name))
				return p
			}
		}
	}
	return p
}

func (p *project) readSettings(config string) {
	if path.Ext(config) == ".json" {
		return
	}
	if text, err := os.ReadFile(config); err != nil || !bundlingSettings.Match(text) {
		return
	}
	p.settings = p.ask("settings", config, "")
	p.doubts = messagesOf(p.settings.Errors)
	for i := range p.doubts {
		p.doubts[i].Text = "This config did not run, so its aliases are not used. " + p.doubts[i].Text
	}
}

// configure gives options Vite's rules, with first before its own plugins. script is a file of the program.
func (p *project) configure(options *api.BuildOptions, script string, first ...api.Plugin) {
	options.Tsconfig = p.referencedConfig(script)
	options.JSXImportSource = p.settings.JSXImportSource
	options.Conditions = []string{"module", "development", "svelte"}
	options.Define = map[string]string{
		"import.meta.env":     `{"MODE":"development","DEV":true,"PROD":false,"SSR":false,"BASE_URL":"/"}`,
		"__VUE_OPTIONS_API__": "true", "__VUE_PROD_DEVTOOLS__": "false", "__VUE_PROD_HYDRATION_MISMATCH_DETAILS__": "false",
	}
	maps.Copy(options.Define, p.settings.Define)
	options.Plugins = slices.Concat(first, []api.Plugin{{Name: "aliases", Setup: p.resolveAliases}, {Name: "sources", Setup: p.loadSources}}, options.Plugins)
}

// aliased marks a path that an alias has given.
type aliased struct{}

func (p *project) resolveAliases(build api.PluginBuild) {
	for _, alias := range p.settings.Aliases {
		filter, replacement := alias.Find, alias.Replacement
		if !alias.Pattern {
			filter = "^" + regexp.QuoteMeta(strings.TrimSuffix(filter, "/")) + "(/|$)"
			replacement = strings.ReplaceAll(strings.TrimSuffix(replacement, "/"), "$", "$$") + "${1}"
		} else {
			replacement = regexp.MustCompile(`\$(\d)`).ReplaceAllString(replacement, "$${$1}")
		}
		find, err := regexp.Compile(filter)
		if err != nil {
			build.OnStart(func() (api.OnStartResult, error) {
				return api.OnStartResult{Warnings: []api.Message{{Text: "The alias /" + filter + "/ is not used: " + err.Error()}}}, nil
			})
			continue
		}
		build.OnResolve(api.OnResolveOptions{Filter: filter}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.PluginData == (aliased{}) || args.Kind == api.ResolveEntryPoint {
				return api.OnResolveResult{}, nil
			}
			places := []string{find.ReplaceAllString(args.Path, replacement)}
			if strings.HasPrefix(places[0], "/") {
				places = []string{path.Join(p.workspace(), places[0]), path.Join(p.root, places[0])}
			}
			for _, place := range places {
				found := build.Resolve(place, api.ResolveOptions{Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind, PluginData: aliased{}})
				if len(found.Errors) == 0 {
					return api.OnResolveResult{Path: found.Path, Suffix: found.Suffix, External: found.External, Namespace: found.Namespace}, nil
				}
			}
			return api.OnResolveResult{Errors: []api.Message{{Text: missing(args.Path)}}}, nil
		})
	}
}

// referencedConfig gives the one among the references of the project's tsconfig.json that includes script, or "".
// Vite's templates keep JSX and paths there, where esbuild does not look.
func (p *project) referencedConfig(script string) string {
	for _, reference := range readConfig(path.Join(p.root, "tsconfig.json")).Get("references.#.path").Array() {
		name := path.Join(p.root, reference.Str)
		if path.Ext(name) != ".json" {
			name = path.Join(name, "tsconfig.json")
		}
		if slices.ContainsFunc(readConfig(name).Get("include").Array(), func(pattern gjson.Result) bool {
			fixed, _, _ := strings.Cut(pattern.Str, "*")
			return strings.HasPrefix(script+"/", path.Join(path.Dir(name), fixed)+"/")
		}) {
			return name
		}
	}
	return ""
}

var stringOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/`)

// readConfig reads JSON with comments. One that is missing has no fields.
func readConfig(name string) gjson.Result {
	text, _ := os.ReadFile(name)
	return gjson.Parse(stringOrComment.ReplaceAllStringFunc(string(text), func(found string) string {
		if found[0] == '"' {
			return found
		}
		return ""
	}))
}
