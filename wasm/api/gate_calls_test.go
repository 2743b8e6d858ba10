package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// aimed is a call made from a tool's schema alone.
type aimed struct {
	tool, effect, args string
	// argument names the one that holds path. Both are empty for a call that names no file.
	argument, path string
}

func (a aimed) String() string { return a.tool + a.args }

// carrier says how an argument holds a path, or is nil if it holds none.
func carrier(tool, argument string) func(path string) any {
	switch argument {
	case "to":
		if tool == "git_diff" || strings.HasPrefix(tool, "page_") {
			return nil
		}
		fallthrough
	case "path", "from", "entry", "file", "pattern", "glob":
		return func(path string) any { return path }
	case "value":
		return func(path string) any { return path } // The stand-in for the page makes every field a file input.
	case "paths":
		return func(path string) any { return []string{path} }
	case "patch":
		return func(path string) any {
			return fmt.Sprintf("--- %s\n+++ %[1]s\n@@ -1,2 +1,2 @@\n-[\"MARK\",\n+[\"new\",\n", path)
		}
	}
	return nil
}

// filler is a value for an argument that holds no path, or nil to leave it out.
func (g *gateWorld) filler(tool, argument string) (value any, known bool) {
	values := map[string]any{
		"query": "MARK", "json_query query": "@this", "old_text": "MARK", "new_text": "new", "replacement": "new", "content": "new",
		"restore id": g.snapshot, "skill name": "open", "question": "Which?", "plan": "A plan", "text": "A note", "task": "Report",
		"todos": []any{}, "action": "status", "code": "PROBE", "message": "A message", "url": gateOrigin + "/", "ref": "e1", "tab": 1,
		"key": "Enter", "page_drag to": "10,0", "page_scroll to": nil, "page_click text": nil, "button": nil, "fields": nil,
		"args": nil, "test name": nil, "packages": []string{"a"},
		"id": nil, "git_diff to": nil, "rev": nil, "encoding": nil, "line_ends": nil, "mode": nil, "options": nil, "subagent_control message": nil,
	}
	if value, known = values[tool+" "+argument]; !known {
		value, known = values[argument]
	}
	return value, known
}

// aim makes a call for each argument of tool that can hold a path, and for each of its paths.
// An argument that it does not know fails the test: that is how a new tool joins it.
func (g *gateWorld) aim(t *testing.T, tool gjson.Result, paths func(argument string) []string) (calls []aimed) {
	name, schema := tool.Get("name").Str, tool.Get("inputSchema")
	build := func(argument, path string) aimed {
		args := map[string]any{}
		schema.Get("properties").ForEach(func(key, property gjson.Result) bool {
			required := schema.Get(`required.#(=="` + key.Str + `")`).Exists()
			value, known := g.filler(name, key.Str)
			switch hold, kind := carrier(name, key.Str), property.Get("type").Str; {
			case key.Str == argument:
				args[key.Str] = hold(path)
			case hold != nil && required:
				args[key.Str] = hold(g.spare(name, key.Str))
			case hold != nil, !required && (kind == "integer" || kind == "number" || kind == "boolean"):
			case !known:
				t.Fatalf("%s has the argument %s: add it to carrier if it can name a file, and else to filler", name, key.Str)
			case value != nil && (key.Str != "code" || argument == ""):
				args[key.Str] = value
			}
			return true
		})

		return aimed{name, tool.Get("effect").Str, string(encoded(args)), argument, path}
	}
	carriers := 0
	for _, key := range schema.Get("properties.@keys").Array() {
		if carrier(name, key.Str) != nil {
			carriers++
			for _, path := range paths(key.Str) {
				calls = append(calls, build(key.Str, path))
			}
		}
	}
	if carriers == 0 || schema.Get("properties.code").Exists() {
		calls = append(calls, build("", ""))
	}
	return calls
}

// spare is a path that no rule protects and no other call uses.
func (g *gateWorld) spare(tool, argument string) string {
	switch {
	case argument == "to":
		g.unborn++
		return fmt.Sprintf("%snew%d.json", openFolder, g.unborn)
	case tool == "diff":
		return openFolder + "staged.json"
	case argument == "pattern":
		return "**"
	}
	g.spares++
	return fmt.Sprintf("%s%d.json", openFolder, g.spares%spareFiles)
}
