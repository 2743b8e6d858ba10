// Package fetch describes an HTTP exchange without net/http, which would add
// 1.5 MB to the compressed runtime.
package fetch

import (
	"context"
	"errors"
	"io"
)

// ErrNetwork wraps a request that got no answer, or a body that broke off. A
// browser does not tell a refused connection from a CORS refusal.
var ErrNetwork = errors.New("the request got no answer")

// Request is one HTTP request.
type Request struct {
	Method string
	URL    string
	Header map[string]string
	Body   []byte
	// Credentials, Mode and Redirect are the browser's fetch options of those
	// names. Empty means the browser's default.
	Credentials, Mode, Redirect string
}

// Response is an answer whose body is still arriving.
type Response struct {
	Status int
	// Header has lower-case names, and across origins only the exposed ones.
	Header map[string]string
	Body   io.ReadCloser
}

// Func sends a request. Ending ctx also ends a read of the response's body.
type Func func(ctx context.Context, request Request) (*Response, error)
