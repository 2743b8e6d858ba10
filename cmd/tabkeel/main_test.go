package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func builtSite() fstest.MapFS {
	return fstest.MapFS{
		"tabkeel.js":               {Data: []byte("loader")},
		"ide/v-1/ide.js":           {Data: []byte("ide")},
		"tabkeel.mjs":              {Data: []byte("module")},
		"tabkeel.wasm":             {Data: []byte("raw")},
		"tabkeel.wasm.br":          {Data: []byte("compressed")},
		"examples/shop/index.html": {Data: []byte("shop")},
		idePage:                    {Data: []byte(`<meta name="tabkeel-relay" content="" />`)},
		panelPage:                  {Data: []byte(`<script src="../../tabkeel.js">`)},
	}
}

// noSettings stands for the environment, so that no test finds a real key.
func noSettings(string) string { return "" }

func get(path, header, value string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set(header, value)
	siteHandler(builtSite()).ServeHTTP(response, request)
	return response
}

func TestSiteFiles(t *testing.T) {
	for _, c := range []struct{ path, accept, body, contentType, encoding string }{
		{"/ide/", "br", `<meta name="tabkeel-relay" content="/relay" />`, "text/html", ""},
		{"/examples/panel/", "", `<script src="../../tabkeel.js">`, "text/html", ""},
		{"/tabkeel.mjs", "br", "module", "text/javascript", ""},
		{"/tabkeel.wasm", "gzip, br, zstd", "compressed", "application/wasm", "br"},
		{"/tabkeel.wasm", "br;q=0.5", "compressed", "application/wasm", "br"},
		{"/tabkeel.wasm", "gzip, br;q=0.0", "raw", "application/wasm", ""},
		{"/tabkeel.wasm", "", "raw", "application/wasm", ""},
	} {
		response := get(c.path, "Accept-Encoding", c.accept)
		header := response.Header()
		if response.Body.String() != c.body || !strings.HasPrefix(header.Get("Content-Type"), c.contentType) ||
			header.Get("Content-Encoding") != c.encoding || header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%+v: got %q with %v", c, response.Body, header)
		}
	}
}

func TestOnlyVersionedFilesAreCachedForLong(t *testing.T) {
	for path, long := range map[string]bool{"/ide/v-1/ide.js": true, "/ide/": false, "/tabkeel.js": false} {
		if got := get(path, "Accept", "*/*").Header().Get("Cache-Control"); strings.Contains(got, "immutable") != long {
			t.Errorf("%s: %q", path, got)
		}
	}
}

func TestSiteStatuses(t *testing.T) {
	tag := get("/tabkeel.js", "Accept", "*/*").Header().Get("ETag")
	for path, want := range map[string]int{
		"/tabkeel.js": 304, "/tabkeel.mjs": 200, "/missing.js": 404, "/examples/": 404, "/examples/panel": 302,
	} {
		if got := get(path, "If-None-Match", tag).Code; got != want {
			t.Errorf("%s: status %d, want %d", path, got, want)
		}
	}
}

func TestServePrintsALoopbackAddressAndStops(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- run(ctx, []string{"serve", "-port", "0"}, builtSite(), noSettings, out)
		out.Close()
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	port, found := strings.CutPrefix(strings.TrimSpace(line), "Tabkeel is at http://127.0.0.1:")
	port, secret, _ := strings.Cut(port, "#relay=")
	if !found || len(secret) < 26 {
		t.Fatalf("printed %q", line)
	}
	response, err := http.Get("http://127.0.0.1:" + port + "tabkeel.js")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); string(body) != "loader" {
		t.Errorf("served %q", body)
	}
	stop()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestOnlyADefaultPortMoves(t *testing.T) {
	taken, err := listen(0, false, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	port := taken.Addr().(*net.TCPAddr).Port
	if _, err := listen(port, false, io.Discard); err == nil || !strings.Contains(err.Error(), "-port 0") {
		t.Errorf("a chosen port that is taken gave %v", err)
	}
	var notice strings.Builder
	moved, err := listen(port, true, &notice)
	if err != nil {
		t.Fatal(err)
	}
	defer moved.Close()
	if !strings.Contains(notice.String(), "is taken") {
		t.Errorf("moved with the notice %q", &notice)
	}
}

func TestExportOverwritesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "public", "tabkeel")
	if err := run(t.Context(), []string{"export", dir}, builtSite(), noSettings, io.Discard); err != nil {
		t.Fatal(err)
	}
	if err := fstest.TestFS(os.DirFS(dir), idePage, "tabkeel.js", "tabkeel.wasm", panelPage); err != nil {
		t.Error(err)
	}

	own := filepath.Join(t.TempDir(), "index.html")
	if err := os.WriteFile(own, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{filepath.Dir(own), own} {
		err := run(t.Context(), []string{"export", target}, builtSite(), noSettings, io.Discard)
		if kept, _ := os.ReadFile(own); err == nil || string(kept) != "mine" {
			t.Errorf("export to %s gave %v and left %q", target, err, kept)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, args := range [][]string{{}, {"srve"}, {"serve", "-port", "x"}, {"serve", "dir"}, {"export"}, {"export", ""}} {
		if err := run(t.Context(), args, builtSite(), noSettings, io.Discard); !errors.Is(err, errUsage) {
			t.Errorf("%q gave %v", args, err)
		}
	}
	err := run(t.Context(), []string{"export", t.TempDir()}, fstest.MapFS{}, noSettings, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "make build") {
		t.Errorf("a program without its site gave %v", err)
	}
}

func TestExportedPagesAskNoRelay(t *testing.T) {
	site, dir := builtSite(), t.TempDir()
	site[panelPage].Data = []byte(`<tabkeel-agent relay="/relay">`)
	if err := run(t.Context(), []string{"export", dir}, site, noSettings, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{idePage, panelPage} {
		if page, err := os.ReadFile(filepath.Join(dir, name)); err != nil || strings.Contains(string(page), "/relay") {
			t.Errorf("%s is %q", name, page)
		}
	}
}

func TestNoOtherSiteFramesThePageThatHasTheRelay(t *testing.T) {
	for _, path := range []string{"/ide/", "/ide/index.html", "/examples/panel/", "/examples/shop/"} {
		if policy := get(path, "Accept", "*/*").Header().Get("Content-Security-Policy"); policy != "frame-ancestors 'self'" {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}
