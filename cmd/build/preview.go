package main

import (
	"bytes"
	"os"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// addPreview adds the page of the preview's frame. Its script is inside it, since its policy allows no address.
func addPreview(files site) error {
	page, err := os.ReadFile("web/modules/preview/frame/preview.html")
	if err != nil {
		return err
	}
	script, err := bundleScript("./web/modules/preview/frame/main", esbuild.FormatIIFE, nil)
	files["preview.html"] = bytes.Replace(page, []byte("/* SCRIPT */"), script, 1)
	return err
}
