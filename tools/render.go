package tools

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Render gives the envelope as a model reads it: one line of JSON, then the
// body of data.text unescaped. Pictures in data.images are returned apart.
func (e Envelope) Render() (string, []Image) {
	var body string
	var images []Image
	if data := gjson.ParseBytes(e.Data); data.IsObject() {
		var kept []string
		data.ForEach(func(key, value gjson.Result) bool {
			switch {
			case key.Str == "text" && value.Type == gjson.String && value.Str != "":
				body = "\n" + value.Str
			case key.Str == "images" && isImageList(value):
				for _, image := range value.Array() {
					images = append(images, Image{MimeType: image.Get("mimeType").Str, Data: image.Get("data").Str})
				}
			default:
				kept = append(kept, key.Raw+":"+value.Raw)
			}
			return true
		})
		e.Data = json.RawMessage("{" + strings.Join(kept, ",") + "}")
	}
	line, err := Encode(struct {
		Envelope
		UntrustedOrigin string `json:"untrusted_origin,omitempty"`
	}{e, e.Origin})
	if err != nil {
		return Failure(err).Render()
	}
	return string(line) + body, images
}

// isImageList holds only for the types that every vendor takes.
func isImageList(value gjson.Result) bool {
	list := value.Array()
	for _, image := range list {
		switch image.Get("mimeType").Str {
		case "image/png", "image/jpeg", "image/gif", "image/webp":
			if image.Get("data").Str != "" {
				continue
			}
		}
		return false
	}
	return value.IsArray() && len(list) > 0
}
