package recipe_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"tabkeel/wasm/recipe"
)

func TestAValueStaysAValue(t *testing.T) {
	step := recipe.RecipeStep{Tool: "send", Schema: "s", Args: []byte(`{"to":["ada"],"ada":12345678901234567890,"note":"ada too","url":"https://ada/u/ada?q=ada&ada=1#/ada"}`)}
	saved := recipe.Recipe{Steps: []recipe.RecipeStep{step}, Parameters: []recipe.RecipeParameter{{Name: "who", Value: "ada"}}}
	rapid.Check(t, func(t *rapid.T) {
		who := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{`"`, `\`, ",", "}", "/", "?", "&", "#", "%", "+", " ", "\n", "@", "请", "ada"}), 1, 8).Draw(t, "who"), "")
		values, err := saved.Bind(map[string]string{"who": who})
		if err != nil {
			t.Fatal(err)
		}
		args := gjson.ParseBytes(values.Args(step))
		address, err := url.Parse(args.Get("url").Str)
		if err != nil || !gjson.Valid(args.Raw) || args.Get("to.0").Str != who || args.Get("ada").Raw != "12345678901234567890" || args.Get("note").Str != "ada too" ||
			address.Host != "ada" || address.Path != "/u/"+who || strings.Count(address.EscapedPath(), "/") != 2 ||
			address.Query().Get("q") != who || len(address.Query()) != 2 || address.Fragment != "/"+who {
			t.Fatalf("%s: %v", args, err)
		}
	})
}

func TestBadValuesAreRefusedBeforeAnyStep(t *testing.T) {
	saved := recipe.Recipe{Steps: []recipe.RecipeStep{{Tool: "order", Schema: "s", Args: []byte(`{"count":2,"url":"https://a.example/orders/17"}`)}}}
	saved.Parameters = recipe.Suggest(saved.Steps)
	for _, c := range [][3]string{{"count", `1,"admin":true`, "a number"}, {"count", "", "a number"}, {"path", "..", "in an address"}, {"cuont", "1", "no parameter"}} {
		if _, err := saved.Bind(map[string]string{c[0]: c[1]}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%v: %v", c, err)
		}
	}
}

func TestAnElementIsPickedOnlyIfNoOtherCouldBeMeant(t *testing.T) {
	rows := gjson.Parse(`[{"ref":"a","context":"Ada 2 Delete"},{"ref":"b","context":"Bob 3 Delete"},{"ref":"c","context":"Bobby 4 Delete"},
		{"ref":"d","context":"Eve 5 Delete"},{"ref":"e","context":"Eve 6 Delete"}]`).Array()
	for _, c := range []struct {
		values recipe.Values
		rows   []gjson.Result
		want   string
	}{
		{nil, rows, "a"},
		{recipe.Values{"Ada": "Bob"}, rows, "b"},
		{recipe.Values{"2": "3"}, rows, "a"},
		{recipe.Values{"Ada": "Eve"}, rows, "The page has 2 of"},
		{recipe.Values{"Ada": ""}, rows, "The page has no"},
		{nil, rows[1:2], "The page has no"},
	} {
		got, err := c.values.Pick(recipe.PageElement{Role: "button", Name: "Delete", Context: "Ada 2 Delete"}, c.rows)
		if got != c.want && (err == nil || len(c.want) == 1 || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%v: got %q, %v, want %q", c.values, got, err, c.want)
		}
	}
}
