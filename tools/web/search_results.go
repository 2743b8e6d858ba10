package web

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

// resultLinks picks the results from all the links of an engine's page. They lead off the engine's
// site and are headings, but either rule is waived where it would leave nothing: a wiki's search
// stays on the wiki.
func resultLinks(address string, links []link) []link {
	engine, err := url.Parse(address)
	if err != nil {
		return nil
	}
	links = slices.DeleteFunc(links, func(l link) bool { return l.Title == "" })
	for i := range links {
		if target, own := onSite(engine, links[i].URL); own {
			links[i].URL = unwrapped(target)
		}
	}
	links = preferring(links, func(l link) bool { return l.Heading })
	return preferring(links, func(l link) bool {
		_, own := onSite(engine, l.URL)
		return !own
	})
}

func preferring(links []link, wanted func(link) bool) []link {
	if !slices.ContainsFunc(links, wanted) {
		return links
	}
	return slices.DeleteFunc(links, func(l link) bool { return !wanted(l) })
}

// onSite also holds for the domain above the engine's, as html.duckduckgo.com links through duckduckgo.com.
func onSite(engine *url.URL, address string) (*url.URL, bool) {
	target, err := url.Parse(address)
	return target, err == nil && strings.HasSuffix("."+engine.Host, "."+target.Host)
}

// unwrapped is where an engine's click counter leads, or the address itself if it is none.
func unwrapped(address *url.URL) string {
	fields := address.Query()
	for _, name := range []string{"uddg", "url", "q", "u", "target"} {
		target := fields.Get(name)
		// Bing writes a1 and then base64.
		if encoded, marked := strings.CutPrefix(target, "a1"); marked {
			decoded, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(encoded, "="))
			target = string(decoded)
		}
		if strings.HasPrefix(target, "https://") || strings.HasPrefix(target, "http://") {
			return target
		}
	}
	return address.String()
}
