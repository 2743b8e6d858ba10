package main

import (
	"bytes"
	"os"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// previewPage is the page of the preview's frame. Its script is inside it, since its policy allows no address.
func previewPage() ([]byte, error) {
	page, err := os.ReadFile("web/ide/preview/frame/preview.html")
	if err != nil {
		return nil, err
	}
	script, err := bundleScript("./web/ide/preview/frame/main", esbuild.FormatIIFE, nil)
	return bytes.Replace(page, []byte("/* SCRIPT */"), script, 1), err
}
