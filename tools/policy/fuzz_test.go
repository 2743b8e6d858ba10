package policy_test

import (
	"net/url"
	"testing"
)

func FuzzOrigin(f *testing.F) {
	for _, seed := range []string{"HTTPS://A.example:443/x?y#z", "http://0x7f.1:80", "http://[::ffff:1.2.3.4]:8", "http://a@b.example", "http://a.example./"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		origin, err := parse.Origin(address)
		if err != nil {
			return
		}
		if again, err := parse.Origin(origin); err != nil || again != origin {
			t.Fatalf("%q reads back as %q, %v", origin, again, err)
		}
		if parsed, err := url.Parse(origin); err != nil || parsed.Scheme+"://"+parsed.Host != origin {
			t.Fatalf("%q is more than an origin to net/url: %v", origin, err)
		}
	})
}
