package bundle

import (
	"encoding/json"
	"net/url"
)

// withToolPaths respells a source map's sources, which esbuild gives as URLs.
func withToolPaths(encoded []byte) (string, error) {
	var sourceMap struct {
		Version  int      `json:"version"`
		Sources  []string `json:"sources"`
		Names    []string `json:"names"`
		Mappings string   `json:"mappings"`
	}
	if err := json.Unmarshal(encoded, &sourceMap); err != nil {
		return "", err
	}
	for i, source := range sourceMap.Sources {
		if plain, err := url.PathUnescape(source); err == nil {
			source = plain
		}
		sourceMap.Sources[i] = spelled(source)
	}
	encoded, err := json.Marshal(sourceMap)
	return string(encoded), err
}
