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
	"tabkeel/vfs/search"
	"tabkeel/vfs/walk"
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
		listing, unlisted := walk.Files(call.Files, vfs.Path{Store: missed.Store, Name: "."}, walk.Options{})
		if unlisted != nil {
			return nil, err
		}
		var all, alike []string
		for _, entry := range listing.Entries {
			if all = append(all, entry.Path.String()); stem(entry.Path) == stem(missed) {
				alike = append(alike, entry.Path.String())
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

func stem(file vfs.Path) string {
	name := strings.ToLower(path.Base(file.Name))
	return strings.TrimSuffix(name, path.Ext(name[1:]))
}

// suggestWords is the note for a model that found nothing, often because it
// took search for a search engine. It tries the query's longest words.
func suggestWords(index *search.Index, view *vfs.View, files walk.Listing, query string) string {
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
