package files

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/nesting"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

const (
	maxJSONQueryLength = 1024
	// gjson cannot be stopped, so a query that could build more than this, or copy
	// its input more often, is refused beforehand.
	maxJSONBuilt  = 256 << 20
	maxJSONCopies = 4096
	maxNamedKeys  = 50
)

type jsonQueryArgs struct {
	Path  string `json:"path"`
	Query string `json:"query"`
}

type jsonQueryResult struct {
	// Value is spelled as in the file, so long numbers keep their digits.
	Value json.RawMessage `json:"value"`
}

func jsonQueryTool() *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "json_query",
		Description: "Query a JSON file, or JSON Lines as an array, with a GJSON path: a.0.b, a.#, a.#(n>5)#.name, @keys.",
		Effect:      policy.Read,
		Toolset:     "files",
	}, runJSONQuery)
}

func runJSONQuery(_ context.Context, call *tools.Call, args jsonQueryArgs) (jsonQueryResult, error) {
	path, err := call.Files.Locate(args.Path)
	if err != nil {
		return jsonQueryResult{}, err
	}
	document, lines, err := loadJSON(call.Files, path)
	if err != nil {
		return jsonQueryResult{}, err
	}
	query := strings.TrimSpace(args.Query)
	if lines {
		query = strings.TrimPrefix(query, "..") // gjson's own mark for JSON Lines.
	}
	query = cmp.Or(query, "@this")
	if err := checkJSONQuery(query, len(document)); err != nil {
		return jsonQueryResult{}, err
	}
	if strings.Contains(query, "@fromstr") && holdsDeepText(gjson.Parse(document)) {
		return jsonQueryResult{}, tools.Fail(tools.TooLarge, fmt.Sprintf("a string in %s holds JSON that is %v", path, nesting.ErrTooDeep), "Leave out @fromstr.")
	}
	value := gjson.Get(document, query)
	if !value.Exists() {
		return jsonQueryResult{}, missingJSON(call.Files, document, query)
	}
	raw := json.RawMessage(value.Raw)
	if !json.Valid(raw) {
		return jsonQueryResult{}, tools.Fail(tools.InvalidArguments,
			fmt.Sprintf("the query %q builds something that is not JSON", query), "Check its brackets and literals.")
	}
	return jsonQueryResult{Value: raw}, nil
}

// holdsDeepText looks where the check of the file does not: into the strings that @fromstr would parse.
func holdsDeepText(value gjson.Result) (deep bool) {
	if value.Type == gjson.String {
		inner := gjson.Parse(value.Str)
		return (inner.Type == gjson.JSON || inner.Type == gjson.String) && (nesting.Check(value.Str) != nil || holdsDeepText(inner))
	}
	if value.Type == gjson.JSON && len(value.Raw) > nesting.Max {
		value.ForEach(func(_, member gjson.Result) bool {
			deep = holdsDeepText(member)
			return !deep
		})
	}
	return deep
}

// checkJSONQuery refuses a query whose result could be far larger than the file:
// each "[@this,@this]" in a chain doubles it.
func checkJSONQuery(query string, size int) error {
	if len(query) > maxJSONQueryLength {
		return tools.Fail(tools.TooLarge, fmt.Sprintf("the query is longer than %d bytes", maxJSONQueryLength), "Ask in several calls.")
	}
	copies, widest := 1.0, 1.0
	for _, group := range strings.FieldsFunc(query, func(r rune) bool { return r == '[' || r == '{' }) {
		width := float64(strings.Count(group, ",") + 1)
		copies, widest = copies*width, max(widest, width)
	}
	for modifier, growth := range map[string]float64{"@tostr": 2, "@pretty": 4, "@dig": 8} {
		for range strings.Count(query, modifier) {
			copies *= growth
		}
	}
	// One list of fields picks different parts of a value, and copies nothing.
	if !strings.Contains(query, "@this") {
		copies /= widest
	}
	if copies > maxJSONCopies || copies*float64(size) > maxJSONBuilt {
		return tools.Fail(tools.TooLarge, "the query could build a result many times larger than the file",
			"Use fewer [a,b] and {a,b} lists and fewer modifiers in one query.")
	}
	return nil
}

// missingJSON says what there is at the last step of query that finds something.
func missingJSON(view *vfs.View, document, query string) error {
	where, value := "The top level", gjson.Parse(document)
	for i, tries := 1, 0; i < len(query) && tries < 16; i++ {
		if query[i] != '.' && query[i] != '|' || query[i-1] == '\\' {
			continue
		}
		tries++
		view.Yield()
		if err := view.Context().Err(); err != nil {
			return err
		}
		if found := gjson.Get(document, query[:i]); found.Exists() && strings.Count(query[:i], "(") == strings.Count(query[:i], ")") {
			where, value = query[:i], found
		}
	}
	hint := fmt.Sprintf("%s is %s.", where, describeJSON(value))
	if strings.HasPrefix(query, "$") || strings.HasPrefix(query, ".") || strings.Contains(query, "[") {
		hint += " Queries are GJSON, not jq or JSONPath: write items.0.name or items.#.name."
	}
	return tools.Fail(tools.NotFound, fmt.Sprintf("nothing matches %q", query), hint)
}

func describeJSON(value gjson.Result) string {
	switch {
	case value.IsObject():
		return "an object with " + jsonKeys(value)
	case value.IsArray():
		description := fmt.Sprintf("an array of %d items, numbered from 0", value.Get("#").Int())
		if first := value.Get("0"); first.IsObject() {
			description += "; the first has " + jsonKeys(first)
		}
		return description
	}
	return "a single value, with nothing inside it"
}

// jsonKeys lists an object's keys as a query has to spell them.
func jsonKeys(object gjson.Result) string {
	var keys []string
	count := 0
	object.ForEach(func(key, _ gjson.Result) bool {
		if count++; count <= maxNamedKeys {
			keys = append(keys, fmt.Sprintf("%.80s", gjson.Escape(key.Str)))
		}
		return true
	})
	if count == 0 {
		return "no keys"
	}
	if count > maxNamedKeys {
		keys = append(keys, "and "+strconv.Itoa(count-maxNamedKeys)+" more")
	}
	return "the keys " + strings.Join(keys, ", ")
}
