package tools

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools/nesting"
)

// Render gives the envelope as a model reads it: one line of JSON, then the
// body of data.text unescaped. Pictures in data.images are returned apart.
func (e Envelope) Render() (string, []Image) {
	data, body, images := split(e.Data, true)
	e.Data = data
	line, err := Encode(struct {
		Envelope
		Cut             *Cut   `json:"cut,omitempty"`
		UntrustedOrigin string `json:"untrusted_origin,omitempty"`
	}{e, e.Cut, e.Origin})
	if err != nil {
		return Failure(err).Render()
	}
	return string(line) + body, images
}

// ReadRendered is the reverse of Render, for a stored result. It is false for any
// other text, which an imported conversation may hold.
func ReadRendered(text string) (e Envelope, ok bool) {
	line, body, _ := strings.Cut(text, "\n")
	if nesting.CheckMessage([]byte(line)) != nil || json.Unmarshal([]byte(line), &e) != nil || !e.OK && (e.Error == nil || e.Error.Code == "") {
		return Envelope{}, false
	}
	if e.OK && body != "" {
		quoted, _ := Encode(body) // A string always encodes.
		var members []string
		if data := gjson.ParseBytes(e.Data); data.IsObject() {
			data.ForEach(func(key, value gjson.Result) bool {
				members = append(members, key.Raw+":"+value.Raw)
				return true
			})
		}
		e.Data = json.RawMessage("{" + strings.Join(append(members, `"text":`+string(quoted)), ",") + "}")
	}
	return e, true
}

// split takes the pictures out of data and, if asked, the text.
func split(data json.RawMessage, takeText bool) (rest json.RawMessage, body string, images []Image) {
	object := gjson.ParseBytes(data)
	if !object.IsObject() {
		return data, "", nil
	}
	var kept []string
	object.ForEach(func(key, value gjson.Result) bool {
		switch {
		case takeText && key.Str == "text" && value.Type == gjson.String && value.Str != "":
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
	return json.RawMessage("{" + strings.Join(kept, ",") + "}"), body, images
}

// isImageList holds only for the types that every vendor takes.
func isImageList(value gjson.Result) bool {
	list := value.Array()
	for _, image := range list {
		switch image.Get("mimeType").Str {
		case "image/png", "image/jpeg", "image/gif", "image/webp":
			// An app's own list of images may hold addresses instead.
			if decoded, err := base64.StdEncoding.DecodeString(image.Get("data").Str); err == nil && len(decoded) > 0 {
				continue
			}
		}
		return false
	}
	return value.IsArray() && len(list) > 0
}
