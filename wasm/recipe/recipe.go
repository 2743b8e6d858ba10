// Package recipe keeps a run's page, tab and WebMCP calls so that they can be
// made again, with other values and without a model.
package recipe

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
	"tabkeel/tools/page"
	"tabkeel/vfs/records"
)

const (
	// Format is the version of what is stored.
	Format = 1
	prefix = "recipe/"

	maxSteps      = 200
	maxParameters = 50
	maxName       = 200
	maxBytes      = 1 << 20
)

// Recipe is a list of calls.
type Recipe struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	// Created is in milliseconds since 1970.
	Created    int64             `json:"created"`
	Parameters []RecipeParameter `json:"parameters"`
	Steps      []RecipeStep      `json:"steps"`
}

// RecipeParameter names a value of the recorded run, which is also its default.
type RecipeParameter struct { //nolint:revive // The name is also a TypeScript type's.
	Name  string `json:"name"`
	Value string `json:"value"`
}

// RecipeStep is one call, without anything that lasts only as long as a page.
type RecipeStep struct { //nolint:revive // The name is also a TypeScript type's.
	// Tool is a built-in tool's name, or a WebMCP tool's own.
	Tool string `json:"tool"`
	// Args has no ref and no tab.
	Args   json.RawMessage `json:"args"`
	Origin string          `json:"origin,omitempty"`
	// Schema is a hash of a WebMCP tool's inputSchema. A built-in tool has none.
	Schema string `json:"schema,omitempty"`
	// Tab is the same for the steps that shared a tab, and absent in the embed.
	Tab     int          `json:"tab,omitempty"`
	Element *PageElement `json:"element,omitempty"`
	// To is what Element is dragged to.
	To *PageElement `json:"to,omitempty"`
	// Fields has the element of each of Args' fields.
	Fields []PageElement `json:"fields,omitempty"`
}

// parts gives a form's fields as a step each, and any other step as it is.
func (s RecipeStep) parts() (parts []RecipeStep) {
	for i, field := range gjson.GetBytes(s.Args, "fields").Array() {
		if i < len(s.Fields) {
			parts = append(parts, RecipeStep{Tool: s.Tool, Args: json.RawMessage(field.Raw), Element: &s.Fields[i]})
		}
	}
	if parts == nil {
		return []RecipeStep{s}
	}
	return parts
}

// lacksElement reports an action that does not know all that it acts on.
func (s RecipeStep) lacksElement() bool {
	switch fields := int(gjson.GetBytes(s.Args, "fields.#").Int()); {
	case fields > 0 || len(s.Fields) > 0:
		return fields != len(s.Fields)
	case s.Tool == "page_drag" && s.To == nil && !gjson.GetBytes(s.Args, "to").Exists():
		return true
	}
	return s.Element == nil && page.IsAction(s.Tool) && s.Tool != "page_press" && s.Tool != "page_scroll"
}

// HashOf gives a RecipeStep's Schema.
func HashOf(tool *tools.Tool) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(gjson.GetBytes(tool.InputSchema, `@pretty:{"sortKeys":true}`).Raw)))
}

// Replayable reports whether a built-in tool can be a step.
func Replayable(tool string) bool {
	return tool == "tab_open" || tool == "tab_close" || tool == "page_read" || page.IsAction(tool)
}

func invalid(hint, format string, values ...any) error {
	return tools.Fail(tools.InvalidArguments, fmt.Sprintf(format, values...), hint)
}

func (r Recipe) check() error {
	if strings.TrimSpace(r.Name) == "" || len(r.Name) > maxName {
		return invalid("Give it a short name.", "A recipe's name must be 1 to %d bytes.", maxName)
	}
	if len(r.Steps) == 0 || len(r.Steps) > maxSteps || len(r.Parameters) > maxParameters {
		return invalid("Save a run that used page or tab tools, or a part of it.", "A recipe has 1 to %d steps and at most %d parameters.", maxSteps, maxParameters)
	}
	for i, step := range r.Steps {
		if !gjson.ParseBytes(step.Args).IsObject() || step.Schema == "" && (!Replayable(step.Tool) || step.lacksElement()) {
			return invalid("Give steps from recipes.draft.", "Step %d is not a page, tab or WebMCP call.", i+1)
		}
	}
	for i, parameter := range r.Parameters {
		clashes := func(other RecipeParameter) bool {
			return other.Name == parameter.Name || other.Value == parameter.Value
		}
		switch {
		case strings.TrimSpace(parameter.Name) == "":
			return invalid("Name it, or leave it out.", "Parameter %d has no name.", i+1)
		case slices.ContainsFunc(r.Parameters[:i], clashes):
			return invalid("Give each its own.", "The parameter %q has the name or the value of another.", parameter.Name)
		case !slices.ContainsFunc(r.Steps, func(step RecipeStep) bool { return step.uses(parameter.Value) }):
			return invalid("Give a whole value, as the draft suggests them.", "No step has the value of the parameter %q.", parameter.Name)
		}
	}
	return nil
}

// Book keeps the recipes of every workspace of this site.
type Book struct{ Records records.Store }

// Save checks a recipe and stores it.
func (b Book) Save(ctx context.Context, recipe Recipe) error {
	encoded, err := tools.Encode(recipe)
	if err != nil {
		return err
	}
	if len(encoded) > maxBytes {
		return tools.Fail(tools.TooLarge, "A recipe is at most 1 MiB.", "Leave out the steps with long arguments.")
	}
	if err := recipe.check(); err != nil {
		return err
	}
	return b.Records.Commit(ctx, records.Put(prefix+recipe.ID, encoded))
}

// List returns the recipes in the order of their ids. One that cannot be run is listed too, so that it can be deleted.
func (b Book) List(ctx context.Context) ([]Recipe, error) {
	stored, err := b.Records.Scan(ctx, prefix)
	recipes := []Recipe{}
	for _, record := range stored {
		recipe := Recipe{Parameters: []RecipeParameter{}, Steps: []RecipeStep{}}
		_ = json.Unmarshal(record.Value, &recipe) // Get reports it.
		recipe.ID = record.Key[len(prefix):]
		recipes = append(recipes, recipe)
	}
	return recipes, err
}

// Get returns a recipe that can be run.
func (b Book) Get(ctx context.Context, id string) (recipe Recipe, err error) {
	stored, err := b.Records.Get(ctx, prefix+id)
	switch {
	case err != nil:
		return recipe, err
	case stored == nil:
		return recipe, tools.Fail(tools.NotFound, fmt.Sprintf("There is no recipe %q.", id), "Give an id from recipes.list.")
	case gjson.GetBytes(stored, "format").Int() > Format:
		return recipe, tools.Fail(tools.Unavailable, "The recipe was saved by a newer Tabkeel.", "Update Tabkeel to run it.")
	case json.Unmarshal(stored, &recipe) != nil:
		return recipe, tools.Fail(tools.Failed, "The stored recipe is damaged.", "Delete it, and save the run again.")
	}
	return recipe, recipe.check()
}

// Delete removes a recipe, if there is one.
func (b Book) Delete(ctx context.Context, id string) error {
	return b.Records.Commit(ctx, records.Delete(prefix+id))
}
