package main

import "os"

// engineFile is llama.cpp, which runs the on-device model.
const engineFile = "wllama/wllama.wasm"

func copyWllama(files site) (err error) {
	files[engineFile], err = os.ReadFile("node_modules/@wllama/wllama/esm/wasm/wllama.wasm")
	return err
}
