package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// extensionScripts run where modules cannot.
var extensionScripts = map[string]string{
	"service-worker.js": "./web/extension/service-worker",
	"content.js":        "./web/extension/content/isolated",
	"main-world.js":     "./web/extension/content/main-world",
	"pairing.js":        "./web/extension/pairing/relay",
}

// assembleExtension adds extension/, which Chrome loads unpacked.
func assembleExtension(files site) error {
	own, err := bundleApp(map[string]string{"host": "./web/extension/host/main", "side-panel": "./web/extension/side-panel/main"})
	if err != nil {
		return err
	}
	if own["browser.js"], err = bundleScript("./web/extension/browser/module", esbuild.FormatESModule, nil); err != nil {
		return err
	}
	for output, source := range extensionScripts {
		if own[output], err = bundleScript(source, esbuild.FormatIIFE, definesOf(output)); err != nil {
			return err
		}
	}
	for _, name := range []string{"manifest.json", "host.html", "side-panel.html"} {
		if own[name], err = os.ReadFile(filepath.Join("web/extension", name)); err != nil {
			return err
		}
	}
	for _, size := range []int{16, 32, 48, 128} {
		if own[fmt.Sprintf("icon-%d.png", size)], err = drawIcon(size); err != nil {
			return err
		}
	}
	maps.Copy(own, runtimeOf(files))
	// The engine starts its Worker from a blob, which an extension may not.
	delete(own, engineFile)
	for name, data := range own {
		files["extension/"+name] = data
	}
	return nil
}

// zipExtension packs extension/ for a store. The entries carry no time, so equal files give an equal zip.
func zipExtension(files site) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		inside, found := strings.CutPrefix(name, "extension/")
		if !found {
			continue
		}
		entry, err := archive.Create(inside)
		if err == nil {
			_, err = entry.Write(files[name])
		}
		if err != nil {
			return err
		}
	}
	err := archive.Close()
	files["tabkeel-extension.zip"] = packed.Bytes()
	return err
}
