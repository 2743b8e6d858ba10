// Command gen writes what follows from the Go types: the SDK's TypeScript types
// and, with -docs, the tool reference. Run it from the repository's root.
package main

import (
	"flag"
	"fmt"
	"os"

	"tabkeel/wasm/api"
)

const (
	typesFile     = "web/sdk/types.gen.ts"
	referenceFile = "docs/tools.md"
)

func main() {
	docs := flag.Bool("docs", false, "rewrite "+referenceFile+" instead of "+typesFile)
	flag.Parse()
	name, generate := typesFile, typeScript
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
