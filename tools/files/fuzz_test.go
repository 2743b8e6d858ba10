package files

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"tabkeel/tools"
	"tabkeel/vfs/vfstest"
)

// Whatever the model asks, it gets JSON or is told what to mend.
func FuzzQueries(f *testing.F) {
	for _, seed := range []string{`a.#(n>1)#.{n,"m":s}|@pretty`, `a.0.s.@fromstr.[@this,!"x"]`, "**/{é,[a-c]}?.json", "!agent://a\\*"} {
		f.Add(seed)
	}
	w := vfstest.New(f, map[string]string{"é/a.json": `{"a":[{"n":1,"s":"[2]"},{"n":2,"s":"é"}],"b.c":null}`})
	f.Fuzz(func(t *testing.T, query string) {
		if !utf8.ValidString(query) {
			return
		}
		view := w.FS.View(t.Context(), nil)
		value, queryErr := runJSONQuery(t.Context(), &tools.Call{Files: view}, jsonQueryArgs{Path: "é/a.json", Query: query})
		if queryErr == nil && !json.Valid(value.Value) {
			t.Fatalf("%s is not JSON", value.Value)
		}
		_, globErr := runGlob(t.Context(), &tools.Call{Files: view}, globArgs{Pattern: query})
		for _, err := range []error{queryErr, globErr} {
			if err != nil && tools.AsError(err).Code == tools.Failed {
				t.Fatal(err)
			}
		}
	})
}
