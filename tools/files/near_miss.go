package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/listing"
	"tabkeel/vfs/search"
)

// suggestingPaths makes the hint for a path that is not there name files that are.
func suggestingPaths(tool *tools.Tool) *tools.Tool {
	run := tool.Run
	tool.Run = func(ctx context.Context, call *tools.Call) (any, error) {
		data, err := run(ctx, call)
		if !call.ByModel || !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
		missed, _ := vfs.ParsePath(gjson.GetBytes(call.Args, "path").Str) // The tool has parsed it.
		listed, unlisted := listing.Files(call.Files, vfs.Path{Store: missed.Store, Name: "."}, listing.Options{})
		if unlisted != nil {
			return nil, err
		}
		var all, alike []string
		wanted := stem(call.Files, missed)
		for _, entry := range listed.Entries {
			if all = append(all, entry.Path.String()); stem(call.Files, entry.Path) == wanted {
				alike = append(alike, entry.Path.String()+oddCharacters(entry.Path.Name))
			}
		}
		switch {
		case len(alike) > 0 && len(alike) <= maxNamedSkips:
			return nil, tools.Fail(tools.NotFound, err.Error(), "Did you mean "+strings.Join(alike, " or ")+"?")
		case len(all) > 0 && len(all) <= 2*maxNamedSkips:
			return nil, tools.Fail(tools.NotFound, err.Error(), "Use one of these paths: "+strings.Join(all, ", "))
		}
		return nil, err
	}
	return tool
}

func stem(view *vfs.View, file vfs.Path) string {
	name := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Pd, r) {
			return '-'
		}
		return unicode.ToLower(r)
	}, view.AsTyped(file.Base()))
	return strings.TrimSuffix(name, path.Ext(name[1:]))
}

// oddCharacters names the spaces, dashes and quotes of a name that only look like those on a keyboard.
func oddCharacters(name string) string {
	var odd []string
	for _, r := range name {
		if r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Pd, unicode.Pi, unicode.Pf) {
			odd = append(odd, fmt.Sprintf("%#U", r))
		}
	}
	if odd == nil {
		return ""
	}
	return " (with " + strings.Join(odd, ", ") + ")"
}

// suggestWords is the note for a model that found nothing, often because it
// took search for a search engine. It tries the query's longest words.
func suggestWords(index *search.Index, view *vfs.View, files listing.Result, query string) string {
	words := strings.FieldsFunc(query, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, word := range words[:min(len(words), 3)] {
		pattern, err := search.Compile(search.Query{Text: word, IgnoreCase: true})
		if err != nil || len(word) < 3 {
			continue
		}
		if found, err := index.Search(view, files, pattern, search.Options{Limit: 3}); err == nil && found.Total > 0 {
			var paths []string
			for _, match := range found.Matches {
				paths = append(paths, match.Path)
			}
			return fmt.Sprintf("No line holds this exact text. Ignoring case, %q is in %s. Read there, or search for one word.", word, strings.Join(slices.Compact(paths), ", "))
		}
	}
	return "No line holds this exact text. Search for one word, in the language of the files, or use ls."
}
