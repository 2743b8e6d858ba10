package main

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
)

// relativeImport matches the specifier of an import or a re-export in tsc's output.
var relativeImport = regexp.MustCompile(`(from |import\()"(\.\.?/(?:[^"]+/)?)([^"/]+?)(?:\.ts)?"`)

// declareTypes adds tabkeel.d.ts and, under types/, the declarations that it
// refers to. They stay in their own files because a generated name such as
// Error or Selection would hide the DOM's in a single one.
func declareTypes(files site) error {
	emitted, err := os.MkdirTemp("", "tabkeel-types-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(emitted)
	err = run(nil, "node", "node_modules/typescript/bin/tsc",
		"--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--stripInternal", "--rootDir", "web", "--outDir", emitted)
	if err != nil {
		return err
	}
	return collectDeclarations(files, filepath.Join(emitted, "sdk"), "module.d.ts", "tabkeel.d.ts")
}

// collectDeclarations adds one file of dir as output, and then all that it imports.
func collectDeclarations(files site, dir, source, output string) error {
	if _, done := files[output]; done {
		return nil
	}
	text, err := os.ReadFile(filepath.Join(dir, source))
	if err != nil {
		return err
	}
	folder := "./types/"
	if path.Dir(output) == "types" {
		folder = "./"
	}
	// Node's module resolution insists on the extension.
	files[output] = relativeImport.ReplaceAll(text, []byte(`$1"`+folder+`$3.js"`))
	for _, match := range relativeImport.FindAllSubmatch(text, -1) {
		name := string(match[3]) + ".d.ts"
		if err := collectDeclarations(files, filepath.Join(dir, string(match[2])), name, "types/"+name); err != nil {
			return err
		}
	}
	return nil
}
