package bundle

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Unit is one file's text. Language is "js", "jsx", "ts" or "tsx".
type Unit struct {
	Code            string
	Language        string
	CompilerOptions json.RawMessage
	Define          map[string]string
}

// Transpiled is a Unit as plain JavaScript, with its imports and exports as they were.
type Transpiled struct {
	Code string `json:"code"`
	// Mappings is that field of a source map.
	Mappings string    `json:"mappings"`
	Errors   []Problem `json:"errors,omitempty"`
}

// numbered matches a function or a class whose name ends in a digit.
var numbered = regexp.MustCompile(`(?:class|function\*?) (\w+\d)\b`)

// renamed says whether esbuild may have numbered one that shadows another, which code that reads names would notice.
// KeepNames is not always on, since its calls show in a function's text and break one that is evaluated elsewhere.
func renamed(source string, code []byte) bool {
	const mostLooks = 20
	found := numbered.FindAllSubmatch(code, mostLooks)
	for _, match := range found {
		if !strings.Contains(source, string(match[1])) {
			return true
		}
	}
	return len(found) == mostLooks
}

// Transpile takes out the types and JSX of each unit. It reads no file.
func (s Stores) Transpile(units []Unit) ([]Transpiled, error) {
	loaders := map[string]api.Loader{"js": api.LoaderJS, "jsx": api.LoaderJSX, "ts": api.LoaderTS, "tsx": api.LoaderTSX}
	results := make([]Transpiled, len(units))
	for i, unit := range units {
		options := api.TransformOptions{
			Loader:         loaders[unit.Language],
			Define:         unit.Define,
			Charset:        api.CharsetUTF8,
			Sourcemap:      api.SourceMapExternal,
			SourcesContent: api.SourcesContentExclude,
			LogLevel:       api.LogLevelSilent,
			// Not every browser has these.
			Supported: map[string]bool{"decorators": false, "using": false},
		}
		if unit.CompilerOptions != nil {
			options.TsconfigRaw = `{"compilerOptions":` + string(unit.CompilerOptions) + "}"
		}
		result := api.Transform(unit.Code, options)
		if renamed(unit.Code, result.Code) {
			options.KeepNames = true
			result = api.Transform(unit.Code, options)
		}
		if len(result.Errors) > 0 {
			results[i].Errors = s.problems(result.Errors, 1)
			continue
		}
		if err := json.Unmarshal(result.Map, &results[i]); err != nil {
			return nil, err
		}
		results[i].Code = string(result.Code)
	}
	return results, nil
}
