package bundle

import (
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/net/html"

	"tabkeel/tools"
	"tabkeel/tools/code/preview"
)

// page is an HTML file on its way to needing no other.
type page struct {
	*project
	name string
	// line is where the token in hand starts.
	line             int
	modules          []source
	errors, warnings []api.Message
	outputs          []Output
}

// Page puts all that an HTML file loads into it. A page with errors has no HTML.
func (s Stores) Page(name string, compilers Compilers) (*preview.Page, error) {
	p, built, err := s.buildPage(name, compilers)
	if err != nil {
		return nil, err
	}
	if len(p.errors) > 0 {
		built = &preview.Page{}
	}
	report := s.report(p.errors, p.warnings)
	built.Errors, built.Warnings = report.Errors, report.Warnings
	return built, nil
}

func (s Stores) buildPage(name string, compilers Compilers) (*page, *preview.Page, error) {
	if !isPage(name) {
		return nil, nil, tools.Fail(tools.InvalidArguments, name+" is not an HTML file.", "Name the page that loads it, such as index.html.")
	}
	file := path.Join(s.workspace(), name)
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, nil, tools.Fail(tools.NotFound, missing(name), "Name an HTML file of the workspace.")
	}
	p := &page{project: s.projectOf(file, compilers), name: name, line: 1}
	p.warnings = p.doubts
	markup := p.rewrite(string(text))
	scripts, sourceMap := p.bundleModules()
	return p, &preview.Page{HTML: markup + scripts, Map: sourceMap}, nil
}

func isPage(name string) bool { return strings.HasPrefix(strings.ToLower(path.Ext(name)), ".htm") }

func (p *page) rewrite(text string) string {
	var out strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(text))
	for tokens.Next() != html.ErrorToken {
		raw := string(tokens.Raw())
		tag, rewritten := element{tokens.Token()}, raw
		switch {
		case tag.Type != html.StartTagToken && tag.Type != html.SelfClosingTagToken:
		case tag.Data == "script" || tag.Data == "style":
			body := ""
			if tokens.Next() == html.TextToken {
				body = string(tokens.Raw())
				tokens.Next()
			}
			// Blank lines keep the places in an inline text those of the HTML file.
			inline := source{p.name, strings.Repeat("\n", p.line-1+strings.Count(raw, "\n")) + body, true}
			if tag.Data == "style" {
				rewritten = tag.String() + p.stylesheet(inline) + "</style>"
			} else {
				rewritten = p.script(tag, body, inline)
			}
			raw += body + string(tokens.Raw())
		default:
			rewritten = p.embed(tag, raw)
		}
		out.WriteString(rewritten)
		p.line += strings.Count(raw, "\n")
	}
	return out.String()
}

func (p *page) script(tag element, body string, from source) string {
	kind, address := strings.ToLower(tag.get("type")), tag.get("src")
	runs := kind == "" || kind == "module" || strings.HasSuffix(kind, "/javascript")
	if !runs || address != "" && !isLocal(address) {
		return tag.String() + body + "</script>"
	}
	if address != "" {
		name, found := p.locate(path.Dir(p.name), address)
		if !found {
			p.errors = append(p.errors, p.problem(missing(address)))
			return ""
		}
		from = source{name: name}
	}
	if kind == "module" {
		p.modules = append(p.modules, from)
		return ""
	}
	// A classic script is not bundled, since its top-level names are global.
	label := "\n//# sourceURL=" + (&url.URL{Scheme: "workspace", Path: "/" + from.name}).String() + "\n"
	if from.inline {
		return tag.String() + from.text + label + "</script>"
	}
	text, err := os.ReadFile(path.Join(p.workspace(), from.name))
	if err != nil {
		p.errors = append(p.errors, p.problem(missing(address)))
	}
	tag.set("src", dataURL(javaScript, append(text, label...)))
	tag.set("integrity", "")
	return tag.String() + "</script>"
}

var styleURL = regexp.MustCompile(`url\(\s*['"]?([^'")]+)['"]?\s*\)`)

// embed replaces the addresses in a tag with what they stand for.
func (p *page) embed(tag element, raw string) string {
	before := slices.Clone(tag.Attr)
	relation := strings.Fields(strings.ToLower(tag.get("rel")))
	switch address := tag.get("href"); {
	case tag.Data == "base", tag.Data == "meta" && strings.EqualFold(tag.get("http-equiv"), "content-security-policy"):
		// Both speak of addresses that are gone.
		return ""
	case tag.Data == "link" && !slices.Contains(relation, "stylesheet"):
		// Icons and hints show nothing, and a preconnect would reach its server.
		return ""
	case tag.Data == "link" && isLocal(address):
		name, found := p.locate(path.Dir(p.name), address)
		if !found {
			p.warnings = append(p.warnings, p.problem(missing(address)))
			return ""
		}
		tag.set("href", dataURL(css, []byte(p.stylesheet(source{name: name}))))
		tag.set("integrity", "")
	}
	media := slices.Contains([]string{"img", "source", "video", "audio", "track", "input"}, tag.Data)
	for i, attribute := range tag.Attr {
		switch key, value := attribute.Key, attribute.Val; {
		case media && (key == "src" || key == "poster"):
			tag.Attr[i].Val = p.media(value)
		case media && key == "srcset" && !strings.Contains(value, "data:"):
			candidates := strings.Split(value, ",")
			for n, candidate := range candidates {
				address, size, _ := strings.Cut(strings.TrimSpace(candidate), " ")
				candidates[n] = p.media(address) + " " + size
			}
			tag.Attr[i].Val = strings.Join(candidates, ", ")
		case key == "style":
			tag.Attr[i].Val = styleURL.ReplaceAllStringFunc(value, func(found string) string {
				if address := styleURL.FindStringSubmatch(found)[1]; isLocal(address) {
					return "url(" + p.media(address) + ")"
				}
				return found
			})
		}
	}
	if slices.Equal(before, tag.Attr) {
		return raw
	}
	return tag.String()
}

func (p *page) media(address string) string {
	if !isLocal(address) {
		return address
	}
	served, err := p.Served(p.name, address)
	if err != nil {
		p.warnings = append(p.warnings, p.problem(tools.AsError(err).Message))
		return "data:,"
	}
	return served.URL
}

func (p *page) problem(text string) api.Message {
	return api.Message{Text: text, Location: &api.Location{File: p.name, Line: p.line}}
}

// element is a start tag.
type element struct{ html.Token }

func (e element) get(key string) string {
	for _, attribute := range e.Attr {
		if attribute.Key == key {
			return attribute.Val
		}
	}
	return ""
}

// set changes an attribute only if the tag has it.
func (e element) set(key, value string) {
	for i := range e.Attr {
		if e.Attr[i].Key == key {
			e.Attr[i].Val = value
		}
	}
}
