package main

import "os"

// copyPyodide adds the interpreter and its standard library as npm has them.
func copyPyodide(files site) error {
	for _, name := range []string{"pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"} {
		data, err := os.ReadFile("node_modules/pyodide/" + name)
		if err != nil {
			return err
		}
		files["pyodide/"+name] = data
	}
	return nil
}
