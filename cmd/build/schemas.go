package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"tabkeel/wasm/api"
)

// schemaOverlay swaps tools/schema.go for a table of the schemas that it derives.
func schemaOverlay() (string, error) {
	var source strings.Builder
	source.WriteString("package tools\n\nfunc schemaOf(tool string, _ any) []byte {\n\tswitch tool {\n")
	for _, tool := range api.Contract().Tools {
		fmt.Fprintf(&source, "\tcase %q:\n\t\treturn []byte(%q)\n", tool.Name, tool.InputSchema)
	}
	source.WriteString("\t}\n\tpanic(tool + \" is missing from api.Contract\")\n}\n")
	table := filepath.Join(cacheDir, "schemas.go.txt")
	if err := writeFile(table, []byte(source.String())); err != nil {
		return "", err
	}
	return writeOverlay("schemas", map[string]string{"tools/schema.go": table})
}
