package main

import (
	"os"
	"path/filepath"
)

// copySandbox adds the page that the sandbox's frame loads.
func copySandbox(files site) (err error) {
	files["sandbox.html"], err = os.ReadFile("web/modules/sandbox/sandbox.html")
	return err
}

func compileExamplePlugin(files site) error {
	output := filepath.Join(cacheDir, "wasm", "calculator.wasm")
	err := run([]string{"GOOS=wasip1", "GOARCH=wasm"},
		"go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output, "./cmd/calculator")
	if err == nil {
		files["examples/plugin/calculator.wasm"], err = os.ReadFile(output)
	}
	return err
}
