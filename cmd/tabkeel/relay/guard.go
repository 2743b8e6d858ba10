package relay

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// refusal is an answer of the relay's own.
type refusal struct {
	status        int
	code, message string
	// allow is the right method, after a wrong one.
	allow string
}

func refuse(status int, code, message string) *refusal {
	return &refusal{status: status, code: code, message: message}
}

func wrongMethod(allow string) *refusal {
	return &refusal{http.StatusMethodNotAllowed, "wrong_method", "The relay takes only " + allow + " at this path.", allow}
}

func (r *refusal) Error() string { return r.message }

// write uses the vendors' shape of an error, so that their clients show the message.
func (r *refusal) write(w http.ResponseWriter) {
	if r.allow != "" {
		w.Header().Set("Allow", r.allow)
	}
	writeJSON(w, r.status, map[string]any{"error": map[string]string{"type": "relay_error", "code": r.code, "message": r.message}})
}

// checkCaller refuses the pages of other origins.
// http.CrossOriginProtection is not enough: it admits every GET.
func checkCaller(request *http.Request) *refusal {
	// A site that points its own name at 127.0.0.1 is same-origin in every other respect.
	// The port is free, so that a forwarded one works.
	switch strings.ToLower((&url.URL{Host: request.Host}).Hostname()) {
	case "127.0.0.1", "localhost", "::1":
	default:
		return refuse(http.StatusForbidden, "foreign_host", "The relay answers only to the Host names 127.0.0.1 and localhost. Open the address that tabkeel serve printed.")
	}
	site, origin := request.Header.Get("Sec-Fetch-Site"), request.Header.Get("Origin")
	if (site != "" && site != "same-origin" && site != "none") || (origin != "" && !strings.EqualFold(origin, "http://"+request.Host)) {
		return refuse(http.StatusForbidden, "foreign_origin", "The relay refuses pages of another origin. Use the page that tabkeel serve printed, or your own backend.")
	}
	return nil
}

// checkSecret looks where each protocol puts its key. A cookie would also go to every other port of this machine.
func checkSecret(request *http.Request, secret string) *refusal {
	for _, name := range []string{"Authorization", "X-Api-Key", "X-Goog-Api-Key"} {
		if subtle.ConstantTimeCompare([]byte(strings.TrimPrefix(request.Header.Get(name), "Bearer ")), []byte(secret)) == 1 {
			return nil
		}
	}
	return refuse(http.StatusForbidden, "wrong_secret", "The relay serves only the page whose address it printed. Open the whole address that tabkeel serve printed at its latest start.")
}

// segment cannot be "." or "..", and holds nothing that a server would decode again.
const segment = `\w[\w.:@+-]*`

// A key also opens a vendor's files, batches and billing, so only these paths are forwarded.
var (
	listingPath   = regexp.MustCompile(`^models(/` + segment + `)*$`)
	openAIPath    = regexp.MustCompile(`^(chat/completions|responses)$`)
	anthropicPath = regexp.MustCompile(`^messages$`)
	geminiPath    = regexp.MustCompile(`^(models|tunedModels)/` + segment + `:(streamGenerateContent|generateContent)$`)
)

func checkEndpoint(api, method, path string) *refusal {
	replyPath := openAIPath
	switch api {
	case "anthropic":
		replyPath = anthropicPath
	case "gemini":
		replyPath = geminiPath
	}
	var allow string
	switch {
	case replyPath.MatchString(path):
		allow = http.MethodPost
	case listingPath.MatchString(path):
		allow = http.MethodGet
	default:
		return refuse(http.StatusNotFound, "wrong_path", "The relay forwards only the paths of the "+api+" API. The base URL is /relay/<provider>.")
	}
	if method != allow {
		return wrongMethod(allow)
	}
	return nil
}
