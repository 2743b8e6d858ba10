package files

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/files/jsonquery"
	"tabkeel/tools/nesting"
	"tabkeel/tools/policy"
)

const (
	maxJSONQueryLength = 1024
	// A query that could build more than this, or copy its input more often, is refused beforehand.
	maxJSONBuilt  = 256 << 20
	maxJSONCopies = 4096
)

type jsonQueryArgs struct {
	Path  string `json:"path"`
	Query string `json:"query"`
}

type jsonQueryResult struct {
	// Value is spelled as in the file, so long numbers keep their digits.
	Value json.RawMessage `json:"value"`
	// Exact is Value as text, for a host whose JSON.parse rounds a number in it.
	Exact string   `json:"exact,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

func jsonQueryTool() *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "json_query",
		Description: "Query a JSON file, or JSON Lines as an array, with a GJSON path: a.0.b, a.#, a.#(n>5 && s==\"x\")#.name, @keys.",
		Effect:      policy.Read,
		Toolset:     "files",
	}, runJSONQuery)
}

func runJSONQuery(ctx context.Context, call *tools.Call, args jsonQueryArgs) (jsonQueryResult, error) {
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
	answer, err := jsonquery.Run(ctx, document, query, call.Files.Yield)
	result := jsonQueryResult{Value: answer.Value, Notes: answer.Notes}
	if !call.ByModel && holdsLongInteger(gjson.ParseBytes(answer.Value)) {
		result.Exact = string(answer.Value)
	}
	return result, err
}

// holdsLongInteger reports a number that JavaScript would round.
func holdsLongInteger(value gjson.Result) (long bool) {
	if value.Type == gjson.JSON {
		value.ForEach(func(_, member gjson.Result) bool {
			long = holdsLongInteger(member)
			return !long
		})
	}
	return long || value.Type == gjson.Number && math.Abs(value.Num) >= 1<<53 && !strings.ContainsAny(value.Raw, ".eE")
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
