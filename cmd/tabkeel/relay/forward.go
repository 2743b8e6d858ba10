package relay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

// maxBody leaves room for a conversation full of images.
const maxBody = 64 << 20

// Only what is named here crosses the relay, so cookies and credentials stay on their side.
var (
	requestHeaders  = []string{"Accept", "Anthropic-Version", "Anthropic-Beta", "Openai-Beta"}
	queryParameters = []string{"alt", "pageSize", "pageToken", "limit", "after", "after_id", "before_id"}
	responseHeaders = []string{"Content-Type", "Retry-After", "Retry-After-Ms", "X-Should-Retry", "Request-Id", "X-Request-Id"}
)

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (u *upstream) forward(w http.ResponseWriter, in *http.Request, endpoint string, transport http.RoundTripper) (refused *refusal) {
	body, refused := readBody(w, in)
	if refused != nil {
		return refused
	}
	proxy := httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL, r.Out.Host, r.Out.Header = u.address(endpoint, in.URL.Query()), "", u.header(in)
			r.Out.Body, r.Out.ContentLength, r.Out.TransferEncoding, r.Out.Trailer = nil, 0, nil, nil
			if in.Method == http.MethodPost && len(body) > 0 {
				r.Out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
				r.Out.Body, r.Out.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
			}
		},
		Transport: roundTripFunc(func(out *http.Request) (*http.Response, error) {
			// The proxy's own context would pass 1xx responses on, with all their headers.
			response, err := transport.RoundTrip(out.WithContext(in.Context()))
			if err != nil {
				return nil, err
			}
			return u.clean(response)
		}),
		FlushInterval: -1,
		// The page reports a broken stream, and the text of the error is the upstream's.
		ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			if !errors.As(err, &refused) {
				refused = refuse(http.StatusBadGateway, "upstream_unreachable",
					fmt.Sprintf("The relay could not reach %s (%s). Check %s.", u, u.redact(err.Error()), u.addressAdvice()))
			}
		},
	}
	proxy.ServeHTTP(w, in)
	return refused
}

// readBody takes the whole request first, so that an upstream never gets the start of one that is too large.
func readBody(w http.ResponseWriter, in *http.Request) ([]byte, *refusal) {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "too_large", fmt.Sprintf("The request is over the relay's limit of %d MiB. Send fewer or smaller images.", maxBody>>20))
	if in.ContentLength > maxBody {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, in.Body, maxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "broken_request", "The request ended before its body did. Send it again.")
	}
	return body, nil
}

func (u *upstream) address(endpoint string, asked url.Values) *url.URL {
	address, query := *u.base, u.base.Query()
	for _, name := range queryParameters {
		if asked.Has(name) {
			query[name] = asked[name]
		}
	}
	address.Path, address.RawQuery = path.Join("/", address.Path, endpoint), query.Encode()
	return &address
}

func (u *upstream) header(in *http.Request) http.Header {
	header := http.Header{"User-Agent": {"tabkeel"}}
	for _, name := range requestHeaders {
		for _, value := range in.Header.Values(name) {
			header.Add(name, value)
		}
	}
	if in.Method == http.MethodPost {
		header.Set("Content-Type", "application/json")
	}
	switch {
	case u.key == "":
	case u.preset.API == "anthropic":
		header.Set("X-Api-Key", u.key)
	case u.preset.API == "gemini":
		header.Set("X-Goog-Api-Key", u.key)
	default:
		header.Set("Authorization", "Bearer "+u.key)
	}
	return header
}

// clean makes the response that the page may see. It is a new one, because the
// transport adds trailers to the old one as its body is read.
func (u *upstream) clean(response *http.Response) (*http.Response, error) {
	if refused := u.checkResponse(response); refused != nil {
		response.Body.Close()
		return nil, refused
	}
	header := http.Header{}
	for _, name := range responseHeaders {
		if value := response.Header.Get(name); value != "" {
			header.Set(name, u.redact(value))
		}
	}
	shortest := shortestInError
	if response.StatusCode < http.StatusBadRequest {
		shortest = shortestInReply
	}
	body := newRedactor(response.Body, spellings(u.key, shortest))
	return &http.Response{StatusCode: response.StatusCode, Header: header, Body: body, ContentLength: -1}, nil
}

func (u *upstream) checkResponse(response *http.Response) *refusal {
	status, encoding := response.StatusCode, response.Header.Get("Content-Encoding")
	switch {
	case status < 200 || status/100 == 3:
		// 424 and not 502, because a retry would get the same.
		return refuse(http.StatusFailedDependency, "upstream_redirect",
			fmt.Sprintf("%s answered with a redirect (%d), which the relay does not follow. Set %s to the final address.", u, status, u.addressVariable()))
	case encoding != "" && encoding != "identity":
		// The transport has undone gzip, the only encoding that it asked for. No key could be found in another.
		return refuse(http.StatusFailedDependency, "upstream_encoding", fmt.Sprintf("%s answered in a compression that the relay did not ask for. Check the proxy in front of it.", u))
	case status == http.StatusUnauthorized:
		// The page cannot know where the key came from.
		message := fmt.Sprintf("%s refused the relay's key in %s. Correct it", u, u.keyVariable)
		if u.key == "" {
			message = fmt.Sprintf("%s wants a key, and the relay has none. Set %s", u, keyVariables(u.preset)[0])
		}
		text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
		return refuse(status, "bad_key", strings.TrimSpace(message+" and start tabkeel serve again. "+u.redact(gjson.GetBytes(text, "error.message").Str)))
	}
	return nil
}

func (u *upstream) addressVariable() string {
	return cmp.Or(u.baseVariable, baseVariables(u.preset)[0])
}

func (u *upstream) addressAdvice() string {
	if u.baseVariable == "" {
		return "the network"
	}
	return u.baseVariable + ", and that the server runs"
}

func (u *upstream) redact(text string) string {
	for _, secret := range spellings(u.key, shortestInError) {
		text = strings.ReplaceAll(text, string(secret), redacted)
	}
	return text
}
