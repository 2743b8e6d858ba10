package policy

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// URLParser is the browser's URL: it gives an address's origin, or "" if the address is not valid.
// The rules judge the origin that a request would really go to, since the same parser sends it.
type URLParser func(address string) (origin string)

// Origin returns the origin of an http or https address. What a browser would
// repair or read otherwise than a person is refused.
func (parse URLParser) Origin(address string) (string, error) {
	scheme, authority, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	err := checkSpelling(scheme, authority)
	if err == nil {
		if origin := parse(scheme + "://" + authority); origin != "" {
			return origin, nil
		}
		err = errors.New("its host or its port is not valid")
	}
	return "", fmt.Errorf("%.200q is not a usable web address: %w", address, err)
}

func checkSpelling(scheme, authority string) error {
	switch {
	case !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https"):
		return errors.New("it must begin with http:// or https://")
	case strings.ContainsAny(authority, `@\`):
		return errors.New("a user name, a password or a backslash hides which host is meant")
	case len(authority) > 1000:
		return errors.New("its host is too long")
	}
	for _, letter := range authority {
		if !isPlain(letter) {
			return fmt.Errorf("its host holds %q; write it in plain letters or in its xn-- form", letter)
		}
	}
	host, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(authority, "。", ".")), ":")
	for label := range strings.SplitSeq(strings.TrimSuffix(host, "."), ".") {
		if label == "" {
			return errors.New("its host is empty, or has an empty part")
		}
		// Such a name spells plain letters, and browsers differ on it.
		if strings.HasPrefix(label, "xn--") && strings.HasSuffix(label, "-") {
			return errors.New("its host is not a valid xn-- name")
		}
	}
	return nil
}

// plainLetters are pairs of first and last letters that browsers neither map, drop nor combine in a host.
const plainLetters = "az09--__" + "àöøıĵľłňŋž" + "ơơưưșț\u1ea1\u1ef9" + // Latin
	"άίαρσώ" + "аџґґ" + "\u05d0\u05ea" + "\u0621\u063a\u0641\u064a" + // Greek, Cyrillic, Hebrew, Arabic
	"\u3041\u3096\u30a1\u30faーー" + "\u3400\u4db5\u4e00\u9fa5" + "\uac00\ud7a3" // kana, Han, Hangul

func isPlain(given rune) bool {
	letter := unicode.ToLower(given)
	for pair := range slices.Chunk([]rune(plainLetters), 2) {
		if pair[0] <= letter && letter <= pair[1] {
			return given != 'İ' // Browsers do not turn it into i.
		}
	}
	return strings.ContainsRune(".。:[]", given)
}

// Private reports whether an origin is on this machine or its network, as far as
// its spelling tells. An http or https origin that cannot be read counts as private.
func (parse URLParser) Private(origin string) bool {
	canonical, _ := parse.Origin(origin)
	parts, err := url.Parse(canonical)
	if err != nil || canonical == "" {
		return OnWeb(origin)
	}
	if address, err := netip.ParseAddr(parts.Hostname()); err == nil {
		return privateAddress(address.Unmap())
	}
	name := strings.TrimSuffix(parts.Hostname(), ".")
	return !strings.Contains(name, ".") || slices.ContainsFunc(
		[]string{".localhost", ".localdomain", ".local", ".internal", ".intranet", ".lan", ".home", ".corp", ".home.arpa"},
		func(suffix string) bool { return strings.HasSuffix("."+name, suffix) })
}

// OnWeb tells the origin of a site from that of an extension, a file or a callback.
func OnWeb(origin string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(origin), ":")
	return scheme == "http" || scheme == "https"
}

func privateAddress(address netip.Addr) bool {
	within := func(ranges ...string) bool {
		return slices.ContainsFunc(ranges, func(text string) bool { return netip.MustParsePrefix(text).Contains(address) })
	}
	b := address.As16()
	switch {
	case address.Is4():
		return within("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12",
			"192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3")
	case within("64:ff9b::/96"): // NAT64 and 6to4 lead to the IPv4 address that they hold.
		return privateAddress(netip.AddrFrom4([4]byte(b[12:])))
	case within("2002::/16"):
		return privateAddress(netip.AddrFrom4([4]byte(b[2:6])))
	default: // Teredo hides its IPv4 address, and only 2000::/3 is public at all.
		return within("2001::/32") || !within("2000::/3")
	}
}
