package bundle

import (
	"encoding/base64"
	"fmt"
	"mime"
	"net/url"
	"os"
	"path"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/code/preview"
)

// maxServed bounds one file, since it travels as text.
const maxServed = 16 << 20

// Served gives the file that a development server would send when page asks for address.
func (s Stores) Served(page, address string) (*preview.Served, error) {
	name, found := s.locate(path.Dir(page), address)
	if !found {
		return nil, tools.Fail(tools.NotFound, missing(address), "Check the address.")
	}
	data, err := os.ReadFile(path.Join(s.workspace(), name))
	if err != nil {
		return nil, tools.Fail(tools.NotFound, missing(address), "Check the address.")
	}
	if len(data) > maxServed {
		return nil, tools.Fail(tools.TooLarge, fmt.Sprintf("%s is larger than %d MiB.", name, maxServed>>20), "Use a smaller file.")
	}
	return &preview.Served{Path: name, URL: dataURL(mediaType(name), data)}, nil
}

func missing(address string) string {
	return fmt.Sprintf("Could not load %q: there is no such file, or it is protected.", address)
}

// isLocal tells an address of the project's from one of another server, a data URL or a fragment.
func isLocal(address string) bool {
	parsed, err := url.Parse(strings.TrimSpace(address))
	return err != nil || parsed.Scheme == "" && parsed.Host == "" && parsed.Path != ""
}

// locate finds the workspace path of an address that is used in folder. Nothing says which
// folder a server would take for "/", so each is tried from the nearest up, with its public/.
func (s Stores) locate(folder, address string) (string, bool) {
	wanted := strings.TrimSpace(address)
	if parsed, err := url.Parse(wanted); err == nil {
		wanted = parsed.Path
	}
	for folder = path.Join("/", folder); ; folder = path.Dir(folder) {
		// Joining under "/" keeps ".." inside the workspace.
		for _, name := range []string{path.Join(folder, wanted), path.Join(folder, "public", wanted), path.Join(folder, wanted, "index.html")} {
			if info, err := os.Stat(path.Join(s.workspace(), name)); err == nil && !info.IsDir() {
				return name[1:], true
			}
		}
		if folder == "/" || !strings.HasPrefix(wanted, "/") {
			return "", false
		}
	}
}

func mediaType(name string) string {
	if known := mime.TypeByExtension(path.Ext(name)); known != "" {
		return strings.ReplaceAll(known, " ", "")
	}
	return "application/octet-stream"
}

func dataURL(mediaType string, data []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}
