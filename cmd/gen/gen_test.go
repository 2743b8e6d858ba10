package main

import (
	"encoding/json"
	"image"
	"reflect"
	"testing"

	"tabkeel/wasm/api"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	t.Chdir("../..")
	for name, generate := range (generators{schemasFile: toolSchemas, referenceFile: toolReference, modelsFile: modelsPage}) {
		want, err := generate(api.Contract())
		if err != nil {
			t.Fatalf("%v; run `make docs`", err)
		}
		if read(t, name) != want {
			t.Errorf("%s does not match the code; run `make docs`", name)
		}
	}
}

type Point struct {
	Kinds  []string          `json:"kinds" jsonschema:"enum=a,enum=b"`
	Raw    json.RawMessage   `json:"raw,omitempty" jsonschema_description:"Such as **/*.go."`
	Other  *image.Point      `json:"other.point,omitzero"`
	Areas  []image.Rectangle `json:"areas"`
	Counts map[string]int    `json:"counts"`
	Hidden func()            `json:"-"`
}

func TestDeclarations(t *testing.T) {
	types := newCatalog()
	types.add(reflect.TypeFor[Point]())
	const want = `
export interface GenPoint {
  kinds: ("a" | "b")[];
  /** Such as **\/*.go. */
  raw?: unknown;
  "other.point"?: ImagePoint;
  areas: Rectangle[];
  counts: Record<string, number>;
}

export interface ImagePoint {
  X: number;
  Y: number;
}

export interface Rectangle {
  Min: ImagePoint;
  Max: ImagePoint;
}
`
	if got := types.printer().declarations(types.definitions); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
