// Command calculator is an example of a plugin: it does the sums that models get
// wrong. Build it with GOOS=wasip1 GOARCH=wasm; docs/app-tools.md has the convention.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

//go:embed tools.json
var description string

func main() {
	result, err := run(os.Args[1:], os.Stdin)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string, stdin io.Reader) (any, error) {
	switch strings.Join(args, " ") {
	case "describe":
		return json.RawMessage(description), nil
	case "call calculate":
		return call(calculate, stdin)
	case "call count_days":
		return call(countDays, stdin)
	}
	return nil, errors.New("usage: calculator describe | call calculate | call count_days")
}

func call[Args, Result any](tool func(Args) (Result, error), stdin io.Reader) (any, error) {
	var args Args
	if err := json.NewDecoder(stdin).Decode(&args); err != nil {
		return nil, err
	}
	return tool(args)
}
