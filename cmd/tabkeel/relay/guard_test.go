package relay

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyTheSecretOpensTheRelay(t *testing.T) {
	forwarded := make(chan string, 9)
	vendor := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { forwarded <- fmt.Sprint(r.Header) }))
	defer vendor.Close()
	env := environment{"OPENAI_API_KEY": key, "OPENAI_BASE_URL": vendor.URL}
	relay, earlier := New(env.get, vendor.Client().Transport), New(env.get, nil)
	server := httptest.NewServer(relay.Before(http.NotFoundHandler()))
	defer server.Close()
	secret := relay.Secret()

	for _, line := range []string{"POST /relay/openai/responses", "GET /relay/openai/models", "GET /relay"} {
		for _, header := range []map[string]string{
			nil, {"Origin": server.URL, "Sec-Fetch-Site": "same-origin"}, {"Authorization": "Bearer "},
			{"Authorization": "Bearer " + earlier.Secret()}, {"X-Api-Key": secret[:len(secret)-1]},
		} {
			status, body, rest := ask(t, server, line, header)
			if status != http.StatusForbidden || !strings.Contains(body, "wrong_secret") || strings.Contains(body+rest, secret) || len(forwarded) > 0 {
				t.Errorf("%s with %v: %d %s", line, header, status, body)
			}
		}
	}
	for name, value := range map[string]string{"Authorization": "Bearer " + secret, "X-Api-Key": secret, "X-Goog-Api-Key": secret} {
		if status, body, _ := ask(t, server, "POST /relay/openai/responses", map[string]string{name: value}); status != http.StatusOK {
			t.Fatalf("%s: %d %s", name, status, body)
		}
		if got := <-forwarded; strings.Contains(got, secret) {
			t.Errorf("the vendor got the secret: %s", got)
		}
	}
}
