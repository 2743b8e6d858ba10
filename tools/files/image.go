package files

import (
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs"
)

// Images returns the picture that a file holds, as read would show it, or none.
func Images(view *vfs.View, path vfs.Path) ([]tools.Image, error) {
	data, err := view.ReadFile(path)
	kind := mediaType(data)
	if err != nil || !strings.HasPrefix(kind, "image/") {
		return nil, err
	}
	result, err := readImage(path, kind, data)
	if err != nil {
		return nil, err
	}
	return result.Images, nil
}
