// Package dialect restates a call that a model wrote for another agent's tool
// in the arguments of our built-in one, where it has only one reading.
package dialect

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tabkeel/tools/schema"
)

type object = map[string]any

// call is the arguments as they are restated, and the name under which each was given.
type call struct {
	members object
	spelled map[string]string
	err     error
}

// Translate returns a copy of given in the names of a built-in tool, whose own are own. What it does not know it leaves.
func Translate(tool string, own []string, given object) (object, error) {
	if tool == "tool_call" {
		return forwarded(given)
	}
	c := rename(arguments[tool]+","+strings.Join(own, ","), given, func(name string, value any) bool {
		return listed(remarks, name) || listed(implied[tool], name+"="+scalar(value)) || tool == "web_fetch" && name == "prompt" ||
			strings.HasPrefix(tool, "page_") && listed("element startelement endelement", name)
	})
	switch tool {
	case "read":
		c.lineRange()
	case "search":
		c.searchPattern()
	case "replace":
		c.replacePattern()
	case "todo":
		c.todos()
	}
	// A model that fills in every argument of another agent's tool leaves blank those that it does not need.
	maps.DeleteFunc(c.members, func(name string, value any) bool {
		return !slices.Contains(own, name) && schema.IsBlank(value) && scalar(value) != "0"
	})
	return c.members, c.err
}

// rename applies rows of names, and leaves out any other argument that is idle.
func rename(rows string, given object, idle func(folded string, value any) bool) *call {
	ours := map[string]string{}
	for row := range strings.SplitSeq(rows, ",") {
		names := strings.Fields(row)
		for _, name := range names {
			ours[schema.FoldName(name)] = names[0]
		}
	}
	c := &call{members: object{}, spelled: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if our := ours[schema.FoldName(name)]; our != "" {
			c.set(our, name, given[name])
		} else if !idle(schema.FoldName(name), given[name]) {
			c.members[name] = given[name]
		}
	}
	return c
}

// set gives one of our arguments the value that came under the name given.
func (c *call) set(our, given string, value any) {
	if value == nil {
		return
	}
	if before, twice := c.members[our]; twice && !schema.Same(before, value) && (scalar(value) == "" || scalar(before) != scalar(value)) {
		// An empty text is a value of these two, and elsewhere a blank gives way.
		blankCounts := our == "new_text" || our == "content"
		if blankCounts || !schema.IsBlank(before) && !schema.IsBlank(value) {
			c.err = schema.TwoValues(c.spelled[our], given)
		}
		if schema.IsBlank(value) {
			return
		}
	}
	c.members[our], c.spelled[our] = value, given
}

// take removes the first argument that has one of these folded names, and is not blank.
func (c *call) take(names string) (given string, value any) {
	for _, name := range slices.Sorted(maps.Keys(c.members)) {
		if value := c.members[name]; listed(names, schema.FoldName(name)) && value != nil && value != "" {
			delete(c.members, name)
			return name, value
		}
	}
	return "", nil
}

// scalar spells a string, a number or a boolean, and gives "" for anything else.
func scalar(value any) string {
	switch value.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(value)
	}
	return ""
}

func isBoolean(value any) bool { return listed("true false", strings.ToLower(scalar(value))) }

// opposite sets one of our booleans from an argument that says the reverse.
func (c *call) opposite(our, names string) {
	if given, value := c.take(names); isBoolean(value) {
		c.set(our, given, strings.EqualFold(scalar(value), "false"))
	} else if value != nil {
		c.members[given] = value
	}
}

// lineRange turns a last line into a limit. The end of the file is -1 or 0.
func (c *call) lineRange() {
	given, last := c.take("endline lineend endlineoneindexedinclusive viewrange")
	if last == nil || schema.IsBlank(last) {
		return
	}
	if pair, _ := last.([]any); len(pair) == 2 {
		c.set("offset", given, pair[0])
		last = pair[1]
	} else if schema.FoldName(given) == "viewrange" {
		last = nil
	}
	first, _ := strconv.Atoi(scalar(c.members["offset"])) // Validation reports one that is no number.
	end, err := strconv.Atoi(scalar(last))
	switch first = max(first, 1); {
	case err != nil || end < first && end != -1:
		c.err = fmt.Errorf("%s names no range of lines", given)
	case end != -1:
		c.set("limit", given, json.Number(strconv.Itoa(end-first+1)))
	}
}

// searchPattern reads pattern as other agents do: as a regex, unless the call says otherwise.
func (c *call) searchPattern() {
	c.opposite("ignore_case", "casesensitive")
	c.opposite("regex", "literal fixedstrings")
	given, pattern := c.take("pattern regexp")
	if text, ok := c.members["regex"].(string); ok && text != "" && !isBoolean(text) && pattern == nil {
		given, pattern = c.take("regex")
	}
	if pattern == nil {
		return
	}
	if schema.IsBlank(c.members["query"]) && schema.IsBlank(c.members["regex"]) {
		c.members["regex"] = true
	}
	c.set("query", given, pattern)
}

// replacePattern takes pattern only where it does not matter whether it is a regex, or the call says.
func (c *call) replacePattern() {
	if given, _ := c.take("oldstring oldtext oldstr"); given != "" {
		c.err = errors.New(given + " belongs to edit, which changes one place, while replace changes every match")
	}
	if given, pattern := c.take("pattern"); pattern != nil {
		c.set("query", given, pattern)
		if text := scalar(pattern); regexp.QuoteMeta(text) != text && !isBoolean(c.members["regex"]) {
			c.err = errors.New("pattern may be plain text or a regex, so set regex to say which")
		}
	}
}

func (c *call) todos() {
	items := slices.Clone(schema.Items(c.members["todos"]))
	for i, item := range items {
		given, ok := item.(object)
		if !ok {
			continue
		}
		todo := rename("text content step description title,status", given, func(name string, _ any) bool { return listed("id priority activeform", name) })
		switch schema.FoldName(scalar(todo.members["status"])) {
		case "inprogress":
			todo.members["status"] = "doing"
		case "completed":
			todo.members["status"] = "done"
		}
		if items[i], c.members["todos"] = todo.members, items; todo.err != nil {
			c.err = todo.err
		}
	}
}

// forwarded restates the arguments of tool_call. Those of its target may stand beside the name, and are left as they are.
func forwarded(given object) (object, error) {
	c := rename(arguments["tool_call"], given, func(string, any) bool { return false })
	if _, nested := c.members["arguments"]; nested || len(c.members) < 2 {
		return c.members, c.err
	}
	beside := maps.Clone(given)
	delete(beside, c.spelled["name"])
	return object{"name": c.members["name"], "arguments": beside}, c.err
}
