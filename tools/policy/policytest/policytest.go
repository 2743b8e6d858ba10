// Package policytest stands in for the browser's URL in native tests.
package policytest

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/idna"

	"tabkeel/tools/policy"
)

var (
	profile      = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	endsInNumber = regexp.MustCompile(`(^|\.)(\d+|0x[\da-f]*)\.?$`)
)

// Parse is a policy.URLParser.
func Parse(address string) string {
	parts, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host, err := profile.ToASCII(parts.Hostname())
	if ip, _ := netip.ParseAddr(host); ip.Is6() && parts.Host[0] == '[' {
		host = "[" + ip.String() + "]"
		if b := ip.As16(); ip.Is4In6() {
			host = fmt.Sprintf("[::ffff:%x:%x]", int(b[12])<<8|int(b[13]), int(b[14])<<8|int(b[15]))
		}
	} else if endsInNumber.MatchString(host) {
		host = ipv4(strings.Split(strings.TrimSuffix(host, "."), "."))
	} else if strings.ContainsAny(host, ":[]") {
		return ""
	}
	port, badPort := strconv.ParseUint("0"+parts.Port(), 10, 16)
	if err != nil || badPort != nil || host == "" {
		return ""
	}
	if parts.Port() != "" && port != map[string]uint64{"http": 80, "https": 443}[parts.Scheme] {
		host += fmt.Sprint(":", port)
	}
	return parts.Scheme + "://" + host
}

// ipv4 reads one to four numbers in decimal, octal or hex. The last fills the bytes that are left.
func ipv4(numbers []string) string {
	var address uint64
	for i, text := range numbers {
		bits, shift := 8, 24-8*i
		if i == len(numbers)-1 {
			bits, shift = 32-8*i, 0
		}
		number, err := strconv.ParseUint(strings.Replace(text, "0x", "0x0", 1), 0, bits)
		if err != nil || len(numbers) > 4 || strings.Contains(text, "_") {
			return ""
		}
		address |= number << shift
	}
	return fmt.Sprintf("%d.%d.%d.%d", address>>24, address>>16&255, address>>8&255, address&255)
}

// CheckOrigins holds the address rules to the same answers with Parse as with a real browser.
func CheckOrigins(t *testing.T, parse policy.URLParser) {
	for address, want := range map[string]string{
		"HTTPS://Example.COM:443/a?b#c":    "https://example.com",
		"http://example.com:0080":          "http://example.com",
		"http://example.com:/":             "http://example.com",
		"https://example.com:80?@evil.com": "https://example.com:80",
		`https://example.com/\@evil.com`:   "https://example.com",
		"https://example.com#@evil.com":    "https://example.com",
		"https://example.com./":            "https://example.com.",
		"https://zh.example.org/wiki/中 文":  "https://zh.example.org",
		"https://例子。中国/路径":                 "https://xn--fsqu00a.xn--fiqs8s",
		"https://BÜCHER.example":           "https://xn--bcher-kva.example",
		"http://0x7F.1:8080":               "http://127.0.0.1:8080",
		"http://2130706433./":              "http://127.0.0.1",
		"http://0x":                        "http://0.0.0.0",
		"http://[0:0::FFFF:10.0.0.1]:81":   "http://[::ffff:a00:1]:81",
		"http://1.2.3.example":             "http://1.2.3.example",
	} {
		if got, err := parse.Origin(address); got != want {
			t.Errorf("Origin(%q) = %q, %v; want %q", address, got, err, want)
		}
	}
	for _, address := range []string{
		"", "example.com", "//example.com", " https://example.com", "https:example.com", "https:/example.com", "https:///example.com",
		`https:\\example.com`, `https://good.com\@evil.com`, `https://good.com\.evil.com`, "https://good.com@evil.com", "https://a:b@evil.com",
		"https://exa\tmple.com", "https://exa mple.com", "https://ex%61mple.com", "https://exam\u00adple.com", "https://ｅxample.com",
		"https://①②⑦.0.0.1", "https://faß.example", "https://İ.example", "https://e\u0301.example", "https://a..b", "https://.", "https://xn--a-.com",
		"https://a:65536", "https://a:+1", "https://a:1:2", "https://a:1_0", "http://1.2.3.4.5", "http://256.1.1.1", "http://1.2.65536", "http://09.1.1.1",
		"http://a.1", "http://1_0.1", "http://[::1", "http://[::1]x", "http://[fe80::1%25en0]", "http://[1.2.3.4]", "https://a\xff.com",
		"file:///notes", "javascript:1//://", "blob:https://example.com/1", "ftp://example.com", "https://" + strings.Repeat("例", 5000),
	} {
		if got, err := parse.Origin(address); err == nil {
			t.Errorf("Origin(%q) = %q", address, got)
		}
	}
}
