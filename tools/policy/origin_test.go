package policy_test

import (
	"flag"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/net/idna"
	"pgregory.net/rapid"

	"tabkeel/tools/policy"
	"tabkeel/tools/policy/policytest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line is parsed later, and wins.
	m.Run()
}

var parse = policy.URLParser(policytest.Parse)

func TestOriginIsWhatABrowserWritesAndWhatIsAmbiguousIsRefused(t *testing.T) {
	policytest.CheckOrigins(t, parse)
}

func TestEveryLetterThatIsTakenIsWrittenAsIDNADoes(t *testing.T) {
	profile := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	var taken []rune
	agree := func(label string) error {
		want, _ := profile.ToASCII(label + ".example")
		// A letter that IDNA rewrites would not come back.
		if back, _ := profile.ToUnicode(want); !strings.HasPrefix(label, "xn--") && back != strings.ToLower(label)+".example" {
			return fmt.Errorf("%q is read as %q", label, back)
		}
		if got, err := parse.Origin("http://" + label + ".example"); got != "http://"+want {
			return fmt.Errorf("%q is %q, %w; want %q", label, got, err, want)
		}
		return nil
	}
	for letter := rune(128); letter < 0x10000; letter++ {
		if _, err := parse.Origin("http://a" + string(letter) + "b"); err == nil && letter != '。' {
			taken = append(taken, letter)
			if err := agree("a" + string(letter) + "b"); err != nil {
				t.Error(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		if err := agree(rapid.StringOfN(rapid.OneOf(rapid.SampledFrom(taken), rapid.SampledFrom([]rune("ab0-中"))), 1, 30, -1).Draw(t, "label")); err != nil {
			t.Fatal(err)
		}
	})
}

func TestPrivate(t *testing.T) {
	for hosts, want := range map[string]bool{
		"localhost LOCALHOST. app.localhost:3000 printer.local printer.local. db.internal wiki wiki. nas.home.arpa 内网": true,
		"127.0.0.1 127.1 0177.0.0.1 0x7f000001 2130706433 127.0.0.1. 0 10.1.2.3 172.16.0.0 172.31.255.255 192.168.1.1": true,
		"169.254.1.1 100.64.0.0 100.127.255.255 198.18.0.1 224.0.0.1 255.255.255.255 user@host.example 1.2.3.4.5":      true,
		"[::] [::1] [fe80::1] [fd00::1] [fec0::1] [ff02::1] [::ffff:127.0.0.1] [::ffff:a00:1] [::10.0.0.1]":            true,
		"[64:ff9b::a00:1] [2002:c0a8:101::] [2001::1]":                                                                 true,
		"example.com example.com. localhost.example.com notlocal.example local.example 例子.中国 127.0.0.1.example":        false,
		"172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 169.253.1.1 11.0.0.0 203.0.113.9":                        false,
		"[2001:db8::1] [::ffff:203.0.113.9] [64:ff9b::cb00:7109] [2002:cb00:7109::]":                                   false,
	} {
		for host := range strings.FieldsSeq(hosts) {
			if parse.Private("http://"+host) != want {
				t.Errorf("Private(%s) is not %v", host, want)
			}
		}
	}
	if parse.Private("") || parse.Private("chrome-extension://abc") {
		t.Error("what is no site counts as a private one")
	}
}

func TestNoSpellingOfAnAddressChangesWhatItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			b := [4]byte{rapid.OneOf(rapid.SampledFrom([]byte{10, 127, 169, 172, 192}), rapid.Byte()).Draw(t, "a"),
				rapid.OneOf(rapid.SampledFrom([]byte{16, 168, 254}), rapid.Byte()).Draw(t, "b"), rapid.Byte().Draw(t, "c"), rapid.Byte().Draw(t, "d")}
			address := netip.AddrFrom4(b)
			whole := uint64(b[0])<<24 | uint64(b[1])<<16 | uint64(b[2])<<8 | uint64(b[3])
			parts := make([]string, rapid.IntRange(1, 4).Draw(t, "parts"))
			for i := range parts {
				number := uint64(b[i])
				if i == len(parts)-1 {
					number = whole & (1<<(32-8*i) - 1)
				}
				parts[i] = fmt.Sprintf(rapid.SampledFrom([]string{"%d", "0%o", "000%o", "0x%x", "0X00%X"}).Draw(t, "base"), number)
			}
			spelled := "http://" + strings.Join(parts, ".") + rapid.SampledFrom([]string{"", ".", ":80"}).Draw(t, "end")
			if got, err := parse.Origin(spelled); got != "http://"+address.String() {
				t.Fatalf("Origin(%s) = %q, %v; want %s", spelled, got, err, address)
			}
			private := parse.Private(spelled)
			if !private && (address.IsPrivate() || !address.IsGlobalUnicast()) || private != parse.Private("http://[::ffff:"+address.String()+"]") {
				t.Fatalf("Private(%s) = %v", spelled, private)
			}
		}
	})
}

func TestARuleMeetsEverySpellingOfItsOrigin(t *testing.T) {
	for pattern, origin := range map[string]string{
		"https://Example.com:443/": "https://example.com",
		"https://example.com":      "https://example.com.",
		"https://example.com:81":   "https://example.com.:81",
		"https://*.例子.中国":          "https://www.xn--fsqu00a.xn--fiqs8s",
		"http://127.0.0.1:*":       "http://127.0.0.1:81",
	} {
		rules, err := policy.New([]policy.Rule{{Action: policy.Deny, Origin: pattern}}, strings.Clone, parse)
		if err != nil || rules.Call(policy.Subject{Tool: "t", Effect: policy.Net, Origin: origin}).Action != policy.Deny {
			t.Errorf("%s does not refuse %s: %v", pattern, origin, err)
		}
	}
	if _, err := policy.New([]policy.Rule{{Action: policy.Allow, From: "*", Path: "a"}}, strings.Clone, parse); err == nil {
		t.Error("from stands beside path")
	}
}
