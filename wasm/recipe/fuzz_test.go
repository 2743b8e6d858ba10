package recipe_test

import (
	"encoding/json"
	"testing"

	"tabkeel/wasm/recipe"
)

func FuzzValues(f *testing.F) {
	f.Add(`{"url":"https://a.example/p/mug?q=mug&n=2#/r/mug?x=%20","n":2,"on":[true]}`, "mug", `"}/?&#`)
	f.Add(`{"n":2}`, "2", "1e3")
	f.Fuzz(func(t *testing.T, args, recorded, given string) {
		if !json.Valid([]byte(args)) {
			return
		}
		step := recipe.RecipeStep{Tool: "tab_open", Args: json.RawMessage(args)}
		saved := recipe.Recipe{Parameters: []recipe.RecipeParameter{{Name: "p", Value: recorded}}, Steps: []recipe.RecipeStep{step}}
		if values, err := saved.Bind(map[string]string{"p": given}); err == nil && !json.Valid(values.Args(step)) {
			t.Fatalf("%s is not JSON", values.Args(step))
		}
	})
}
