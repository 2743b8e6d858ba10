package bundle

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/evanw/esbuild/pkg/api"
)

const quoted = "\"[^\"\n]*\"|'[^'\n]*'|`[^`\n]*`"

var (
	// globCall also matches comments and strings, so that a call inside one is passed over.
	globCall   = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|` + quoted + `|import\.meta\.glob\s*(?:<[^()]*>)?\(\s*(` + quoted + `|\[(?:\s|,|` + quoted + `)*\])([^()]*)\)`)
	globText   = regexp.MustCompile(quoted)
	globOption = regexp.MustCompile(`(\w+)["']?\s*:\s*(` + quoted + `|[^\s,}]+)`)
)

// expandGlobs replaces each import.meta.glob with an object of imports. Lines stay where they are.
func (p *project) expandGlobs(name, text string) (expanded string, problems []api.Message) {
	if !strings.Contains(text, "import.meta.glob") {
		return text, nil
	}
	var imports []string
	expanded = globCall.ReplaceAllStringFunc(text, func(call string) string {
		if !strings.HasPrefix(call, "import") {
			return call
		}
		parts := globCall.FindStringSubmatch(call)
		options := map[string]string{}
		for _, option := range globOption.FindAllStringSubmatch(parts[2], -1) {
			options[option[1]] = strings.Trim(option[2], "\"'`")
		}
		files, err := p.globbed(path.Dir(name), globText.FindAllString(parts[1], -1))
		if options["base"] != "" || strings.HasPrefix(options["query"], "{") {
			err = fmt.Errorf("only eager, import and a query that is a string are taken here, in %s", call)
		}
		if err != nil {
			problems = append(problems, api.Message{Text: "import.meta.glob failed: " + err.Error()})
		}
		var entries []string
		for _, key := range slices.Sorted(maps.Keys(files)) {
			if files[key] != name {
				entries = append(entries, strconv.Quote(key)+": "+globEntry(relativeTo(path.Dir(name), files[key]), options, &imports))
			}
		}
		return "({" + strings.Join(entries, ", ") + "})" + strings.Repeat("\n", strings.Count(call, "\n"))
	})
	return expanded + "\n" + strings.Join(imports, "\n"), problems
}

// globEntry gives the value for one file, and adds the import that an eager one needs.
func globEntry(file string, options map[string]string, imports *[]string) string {
	if query := strings.TrimPrefix(options["query"]+options["as"], "?"); query != "" {
		file += "?" + query
	}
	member := options["import"]
	if options["as"] != "" {
		member = "default"
	}
	if member != "" && member != "*" {
		member = "[" + strconv.Quote(member) + "]"
	} else {
		member = ""
	}
	if options["eager"] != "true" {
		return fmt.Sprintf("() => import(%q).then((module) => module%s)", file, member)
	}
	variable := fmt.Sprintf("__glob%d", len(*imports))
	*imports = append(*imports, fmt.Sprintf("import * as %s from %q;", variable, file))
	return variable + member
}

// globbed gives the files that quoted patterns name, by the keys that Vite gives them.
func (p *project) globbed(folder string, patterns []string) (map[string]string, error) {
	files := map[string]string{}
	var excluded []string
	for _, literal := range patterns {
		pattern, negated := strings.CutPrefix(literal[1:len(literal)-1], "!")
		from, relative := p.root, strings.HasPrefix(pattern, ".")
		if relative {
			from = folder
		} else if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "**") {
			return nil, fmt.Errorf("%s must start with ./, ../ or /", literal)
		}
		if negated {
			excluded = append(excluded, path.Join(from, pattern))
			continue
		}
		fixed, glob := doublestar.SplitPattern(pattern)
		base := path.Join(from, fixed)
		err := doublestar.GlobWalk(os.DirFS(base), glob, func(name string, entry fs.DirEntry) error {
			if file := path.Join(base, name); entry.IsDir() || strings.Contains("/"+name, "/.") || strings.Contains("/"+name, "/node_modules/") {
				return nil
			} else if relative {
				files[relativeTo(folder, file)] = file
			} else {
				files[strings.TrimPrefix(file, p.root)] = file
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(files, func(_, file string) bool {
		return slices.ContainsFunc(excluded, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
	})
	return files, nil
}

func relativeTo(folder, file string) string {
	name, _ := filepath.Rel(folder, file) // Both are absolute.
	if name = filepath.ToSlash(name); strings.HasPrefix(name, "../") {
		return name
	}
	return "./" + name
}
