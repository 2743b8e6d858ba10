// Command validate lets the browser tests use llmtest. It reads a JSON list of
// {"url", "body"} from standard input, and fails if any request is invalid.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"tabkeel/wasm/llm/llmtest"
)

func main() {
	var requests []struct{ URL, Body string }
	if err := json.NewDecoder(os.Stdin).Decode(&requests); err != nil {
		log.Fatal(err)
	}
	status := 0
	for i, request := range requests {
		if err := llmtest.TargetOf(request.URL).Validate([]byte(request.Body)); err != nil {
			fmt.Fprintf(os.Stderr, "request %d, to %s, is invalid:\n%v\n", i+1, request.URL, err)
			status = 1
		}
	}
	os.Exit(status)
}
