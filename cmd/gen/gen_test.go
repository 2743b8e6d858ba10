package main

import (
	"encoding/json"
	"image"
	"os"
	"reflect"
	"strings"
	"testing"

	"tabkeel/wasm/api"
)

func TestToolReferenceIsCurrent(t *testing.T) {
	t.Chdir("../..")
	want, err := toolReference(api.Contract())
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(referenceFile)
	if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("%s does not match the tools; run `make docs` (read error: %v)", referenceFile, err)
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
