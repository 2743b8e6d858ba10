package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"
)

// The pages that can use the relay.
const (
	idePage   = "ide/index.html"
	panelPage = "examples/panel/index.html"
)

// readPage reads a file of the site, and tells the IDE where the relay is.
func readPage(site fs.FS, name string) ([]byte, error) {
	page, err := fs.ReadFile(site, name)
	if name == idePage {
		page = bytes.Replace(page, []byte(`"tabkeel-relay" content=""`), []byte(`"tabkeel-relay" content="/relay"`), 1)
	}
	return page, err
}

// contentTypes are not left to the system's table: a browser refuses a module or wasm of the wrong type.
var contentTypes = map[string]string{
	".js":   "text/javascript; charset=utf-8",
	".mjs":  "text/javascript; charset=utf-8",
	".ts":   "text/plain; charset=utf-8",
	".wasm": "application/wasm",
}

// acceptsBrotli matches an Accept-Encoding that names br with a weight above zero.
var acceptsBrotli = regexp.MustCompile(`(?i)(^|,)\s*br\s*(,|$|;\s*q=[0.]*[1-9])`)

func siteHandler(site fs.FS) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		// The files are public, and a page of any origin may embed them.
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Cross-Origin-Resource-Policy", "cross-origin")
		header.Set("X-Content-Type-Options", "nosniff")

		name := r.URL.Path[1:]
		if strings.HasSuffix(r.URL.Path, "/") {
			name += "index.html"
		} else if info, err := fs.Stat(site, name); err == nil && info.IsDir() {
			http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
			return
		}
		data, err := readPage(site, name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		if name == idePage || strings.HasPrefix(name, "examples/") {
			// The page may use the relay, so no other site may frame it and steer the user's clicks.
			header.Set("Content-Security-Policy", "frame-ancestors 'self'")
		}
		if acceptsBrotli.MatchString(r.Header.Get("Accept-Encoding")) {
			if compressed, err := fs.ReadFile(site, name+".br"); err == nil {
				data = compressed
				header.Set("Content-Encoding", "br")
			}
		}
		if contentType, ok := contentTypes[path.Ext(name)]; ok {
			header.Set("Content-Type", contentType)
		}
		header.Set("Vary", "Accept-Encoding")
		// Names do not change between builds, so a browser must ask whether its copy is current.
		header.Set("Cache-Control", "no-cache")
		if strings.HasPrefix(name, "ide/v-") {
			// These are named for their content. Sandboxed frames pass the service worker by, and need this to work offline.
			header.Set("Cache-Control", "max-age=31536000, immutable")
		}
		header.Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	})
	return mux
}
