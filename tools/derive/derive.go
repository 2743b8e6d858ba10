// Package derive gives the schema of a Go struct. The runtime does not import it,
// but reads what cmd/gen has derived, which keeps the reflector out of the download.
package derive

import (
	"encoding/json"

	"github.com/invopop/jsonschema"
)

// Schema describes the arguments of a tool.
func Schema(args any) json.RawMessage {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	derived := reflector.Reflect(args)
	// The runtime closes the schema when it validates, which spares every request these tokens.
	derived.Version, derived.AdditionalProperties = "", nil
	encoded, err := json.Marshal(derived)
	if err != nil {
		panic(err) // Only a mistake in a tool's struct tags gets here.
	}
	return encoded
}
