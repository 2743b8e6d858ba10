// Package nearpath answers a model that names a missing path with paths that exist.
package nearpath

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sort"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/listing"
)

const (
	mostAlike = 5
	// mostListed is the size of a workspace whose files are all named when none is alike.
	mostListed = 10
	// lettersPerTypo is how much of a name must be there for each letter that is wrong.
	lettersPerTypo = 4
	mostTypos      = 2
)

// Suggesting makes a tool's hint for a path that is not there name files and folders that are.
func Suggesting(tool *tools.Tool) *tools.Tool {
	run := tool.Run
	tool.Run = func(ctx context.Context, call *tools.Call) (any, error) {
		data, err := run(ctx, call)
		if !call.ByModel || !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
		name := gjson.GetBytes(call.Args, "[path,from,entry].0").Str
		if failed, ok := errors.AsType[*fs.PathError](err); ok && name == "" {
			name = failed.Path
		}
		missed, _ := vfs.ParsePath(name) // The tool has parsed it.
		listed, unlisted := listing.Files(call.Files, vfs.Path{Store: missed.Store, Name: "."}, listing.Options{})
		if unlisted != nil {
			return nil, err
		}
		if alike := nearest(call.Files, missed, listed); alike != nil {
			return nil, tools.Fail(tools.NotFound, err.Error(), "Did you mean "+strings.Join(alike, " or ")+"?")
		}
		if len(listed.Entries) == 0 || len(listed.Entries) > mostListed {
			return nil, err
		}
		var all []string
		for _, entry := range listed.Entries {
			all = append(all, entry.Path.String())
		}
		return nil, tools.Fail(tools.NotFound, err.Error(), "Use one of these paths: "+strings.Join(all, ", "))
	}
	return tool
}

// nearest names the paths whose last part is most like that of missed. Those in a folder of the same name come first.
func nearest(view *vfs.View, missed vfs.Path, listed listing.Result) (names []string) {
	wanted := []rune(stem(view, missed))
	fewest := min(len(wanted)/lettersPerTypo, mostTypos)
	var alike []vfs.Path
	met := map[vfs.Path]bool{}
	for _, entry := range listed.Entries {
		view.Yield()
		for at := entry.Path; at.Name != "." && !met[at] && at != missed; at = at.Dir() {
			met[at] = true
			typos := distance(wanted, []rune(stem(view, at)), fewest)
			if typos < fewest {
				alike, fewest = nil, typos
			}
			if typos == fewest {
				alike = append(alike, at)
			}
		}
	}
	elsewhere := func(at vfs.Path) int {
		return distance([]rune(missed.Dir().Base()), []rune(at.Dir().Base()), mostTypos)
	}
	sort.SliceStable(alike, func(i, j int) bool { return elsewhere(alike[i]) < elsewhere(alike[j]) })
	for _, at := range alike[:min(len(alike), mostAlike)] {
		names = append(names, at.String()+oddCharacters(at.Name))
	}
	return names
}

// distance counts the letters to add, drop, change or swap, or gives limit+1 if they are more than limit.
func distance(a, b []rune, limit int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 || limit == 0 {
		return min(len(a)+len(b), limit+1)
	}
	rest := min(distance(a[1:], b, limit-1), distance(a, b[1:], limit-1), distance(a[1:], b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, distance(a[2:], b[2:], limit-1))
	}
	return 1 + rest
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
