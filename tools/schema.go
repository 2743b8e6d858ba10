package tools

import (
	"encoding/json"

	"github.com/invopop/jsonschema"
)

// schemaOf derives the schema of a tool's arguments. For the browser, cmd/build
// swaps this file for a table of its answers for the tools of api.Contract, by
// name, which keeps the reflector out of the download.
func schemaOf(_ string, args any) json.RawMessage {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	derived := reflector.Reflect(args)
	derived.Version = ""
	encoded, err := json.Marshal(derived)
	if err != nil {
		panic(err) // Only a mistake in a tool's struct tags gets here.
	}
	return encoded
}
