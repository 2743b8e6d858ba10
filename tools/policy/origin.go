package policy

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Origin returns the origin of an http or https URL, exactly as a browser writes
// it. What a browser would repair or read otherwise than a person is refused.
func Origin(url string) (string, error) {
	scheme, host, port, err := splitOrigin(url)
	if err != nil {
		return "", fmt.Errorf("%.200q is not a usable web address: %w", url, err)
	}
	return scheme + "://" + host + port, nil
}

// splitOrigin gives the port with its colon, or "" for the scheme's own.
func splitOrigin(url string) (scheme, host, port string, err error) {
	scheme, authority, _ := strings.Cut(url, "://")
	scheme = strings.ToLower(scheme)
	usual, known := map[string]uint64{"http": 80, "https": 443}[scheme]
	if !known {
		return "", "", "", errors.New("it must begin with http:// or https://")
	}
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	if strings.ContainsAny(authority, `@\`) {
		return "", "", "", errors.New("a user name, a password or a backslash hides which host is meant")
	}
	host = authority
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		host = authority[:colon]
		if digits := authority[colon+1:]; digits != "" {
			number, err := strconv.ParseUint(digits, 10, 16)
			if err != nil {
				return "", "", "", errors.New("its port must be a number up to 65535")
			}
			if number != usual {
				port = ":" + strconv.FormatUint(number, 10)
			}
		}
	}
	host, err = canonicalHost(host)
	return scheme, host, port, err
}

func canonicalHost(host string) (string, error) {
	if len(host) > 1000 {
		return "", errors.New("its host is too long")
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		return canonicalIPv6(host[1 : len(host)-1])
	}
	name, rooted := strings.CutSuffix(strings.ReplaceAll(host, "。", "."), ".")
	labels := strings.Split(name, ".")
	for i, label := range labels {
		var err error
		if labels[i], err = asciiLabel(label); err != nil {
			return "", err
		}
	}
	// A browser takes any host that ends in a number for an IPv4 address.
	last := labels[len(labels)-1]
	if hex, isHex := strings.CutPrefix(last, "0x"); strings.Trim(last, "0123456789") == "" || isHex && strings.Trim(hex, "0123456789abcdef") == "" {
		return canonicalIPv4(labels)
	}
	if rooted {
		labels = append(labels, "")
	}
	return strings.Join(labels, "."), nil
}

func canonicalIPv6(text string) (string, error) {
	address, err := netip.ParseAddr(text)
	if err != nil || !address.Is6() || address.Zone() != "" {
		return "", errors.New("its host is not a valid IPv6 address")
	}
	if b := address.As16(); address.Is4In6() {
		return fmt.Sprintf("[::ffff:%x:%x]", int(b[12])<<8|int(b[13]), int(b[14])<<8|int(b[15])), nil
	}
	return "[" + address.String() + "]", nil
}

// canonicalIPv4 reads one to four numbers in decimal, octal or hex. The last fills the bytes that are left.
func canonicalIPv4(parts []string) (string, error) {
	var address uint64
	for i, part := range parts {
		base, bits, shift := 10, 8, 24-8*i
		if hex, isHex := strings.CutPrefix(part, "0x"); isHex {
			base, part = 16, "0"+hex
		} else if part[0] == '0' {
			base = 8
		}
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		number, err := strconv.ParseUint(part, base, bits)
		if err != nil || len(parts) > 4 {
			return "", errors.New("its host ends in a number, but is not a valid IPv4 address")
		}
		address |= number << shift
	}
	return fmt.Sprintf("%d.%d.%d.%d", address>>24, address>>16&255, address>>8&255, address&255), nil
}

// Private reports whether an origin is on this machine or its network, as far as
// its spelling tells. An http or https origin that cannot be read counts as private.
func Private(origin string) bool {
	_, host, _, err := splitOrigin(origin)
	if err != nil {
		return OnWeb(origin)
	}
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return privateAddress(address.Unmap())
	}
	name := strings.TrimSuffix(host, ".")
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
