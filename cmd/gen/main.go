// Command gen writes what follows from the Go types: the SDK's TypeScript types,
// with -schemas the tools' schemas, and with -docs the tool reference.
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
)

func main() {
	docs := flag.Bool("docs", false, "rewrite "+referenceFile+" instead of "+typesFile)
	schemas := flag.Bool("schemas", false, "rewrite "+schemasFile+" instead of "+typesFile)
	flag.Parse()
	name, generate := typesFile, typeScript
	if *schemas {
		name, generate = schemasFile, toolSchemas
	}
	if *docs {
		name, generate = referenceFile, toolReference
	}
	text, err := generate(api.Contract())
	if err == nil {
		err = os.WriteFile(name, []byte(text), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}
