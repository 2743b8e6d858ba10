//go:build js && wasm

package browser

// OriginOf is a policy.URLParser.
func OriginOf(address string) string {
	url := Self().Get("URL").Call("parse", address)
	if url.IsNull() {
		return ""
	}
	return url.Get("origin").String()
}
