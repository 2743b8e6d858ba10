package files

import (
	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/filetype"
)

// Images returns the picture that a file holds, as read would show it, or none.
func Images(view *vfs.View, path vfs.Path) ([]tools.Image, error) {
	data, err := view.ReadFile(path)
	kind := filetype.Picture(data)
	if err != nil || kind == "" {
		return nil, err
	}
	result, err := readImage(path, kind, data)
	if err != nil {
		return nil, err
	}
	return result.Images, nil
}
