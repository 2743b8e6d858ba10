package outside

import (
	"encoding/base64"
	"strings"

	"tabkeel/tools"
)

// maxImage is the most base64 that every vendor takes as one picture.
const maxImage = 5 << 20

const imageLeftOut = "(A picture is left out: it must be a PNG, JPEG, GIF or WebP of at most 5 MiB as base64.)"

// imageOf goes by the bytes, not the claimed type. A picture stays in the
// conversation, so one that a vendor refuses would fail every later request.
func imageOf(data string) (tools.Image, bool) {
	// A canvas gives a data URL.
	if _, rest, isURL := strings.Cut(data, ";base64,"); isURL {
		data = rest
	}
	if len(data) > maxImage {
		return tools.Image{}, false
	}
	decoded, err := base64.StdEncoding.DecodeString(data)
	head, kind := string(decoded[:min(len(decoded), 12)]), ""
	switch {
	case strings.HasPrefix(head, "\x89PNG"):
		kind = "png"
	case strings.HasPrefix(head, "\xff\xd8\xff"):
		kind = "jpeg"
	case strings.HasPrefix(head, "GIF8"):
		kind = "gif"
	case strings.HasPrefix(head, "RIFF") && strings.HasSuffix(head, "WEBP"):
		kind = "webp"
	}
	// Encoding anew drops line breaks.
	return tools.Image{MimeType: "image/" + kind, Data: base64.StdEncoding.EncodeToString(decoded)}, err == nil && kind != ""
}
