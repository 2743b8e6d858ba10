// Command gen writes what follows from the Go types: the SDK's TypeScript types,
// with -schemas the tools' schemas, and with -docs the manual's generated parts.
// Run it from the repository's root.
package main

import (
	"flag"
	"fmt"
	"os"

	"tabkeel/wasm/api"
)

const (
	typesFile     = "web/sdk/types.gen.ts"
	schemasFile   = "tools/schemas.go"
	referenceFile = "docs/tools.md"
	modelsFile    = "docs/models.md"
)

// generators holds what makes the text of each file.
type generators map[string]func(api.Description) (string, error)

func main() {
	docs := flag.Bool("docs", false, "rewrite the manual's generated parts instead of "+typesFile)
	schemas := flag.Bool("schemas", false, "rewrite "+schemasFile+" instead of "+typesFile)
	flag.Parse()
	files := generators{typesFile: typeScript}
	if *schemas {
		files = generators{schemasFile: toolSchemas}
	}
	if *docs {
		files = generators{referenceFile: toolReference, modelsFile: modelsPage}
	}
	for name, generate := range files {
		text, err := generate(api.Contract())
		if err == nil {
			err = os.WriteFile(name, []byte(text), 0o644)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "gen:", err)
			os.Exit(1)
		}
	}
}
