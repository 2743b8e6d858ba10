package main

import (
	"io/fs"
	"os"
)

// copyCMaps copies the tables, with their licence, that PDF.js needs for the
// text of many Chinese, Japanese and Korean fonts.
func copyCMaps(files site) error {
	library := os.DirFS("node_modules/pdfjs-dist")
	return fs.WalkDir(library, "cmaps", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(library, name)
		}
		return err
	})
}
