package relay

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"strings"
)

const redacted = "[redacted]"

// Local servers are given placeholders such as "x" or "ollama" for a key.
// Replacing those would damage the model's text, and the files that it writes.
const (
	shortestInError = 4
	shortestInReply = 12
)

// spellings are the ways in which a server may echo a key: plain, in a URL and in JSON.
func spellings(key string, shortest int) [][]byte {
	if len(key) < shortest {
		return nil
	}
	quoted, _ := json.Marshal(key)
	inJSON := string(quoted[1 : len(quoted)-1])
	var all [][]byte
	seen := map[string]bool{}
	for _, spelling := range []string{key, url.QueryEscape(key), inJSON, strings.ReplaceAll(inJSON, "/", `\/`)} {
		if !seen[spelling] {
			seen[spelling], all = true, append(all, []byte(spelling))
		}
	}
	return all
}

// redactor replaces secrets in a stream. It holds back only an ending that may
// be the start of one, so an event, which ends in a line break, never waits.
type redactor struct {
	io.ReadCloser
	secrets     [][]byte
	ready, held []byte
	err         error
}

func newRedactor(source io.ReadCloser, secrets [][]byte) *redactor {
	return &redactor{ReadCloser: source, secrets: secrets}
}

func (r *redactor) Read(p []byte) (int, error) {
	for len(r.ready) == 0 && r.err == nil && len(p) > 0 {
		var n int
		n, r.err = r.ReadCloser.Read(p)
		text := append(r.held, p[:n]...)
		for _, secret := range r.secrets {
			text = bytes.ReplaceAll(text, secret, []byte(redacted))
		}
		cut := len(text)
		if !errors.Is(r.err, io.EOF) {
			cut -= r.openEnding(text)
		}
		r.ready, r.held = text[:cut], bytes.Clone(text[cut:])
	}
	if len(r.ready) == 0 {
		return 0, r.err
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// openEnding is the length of the longest ending of text that starts a secret.
func (r *redactor) openEnding(text []byte) int {
	longest := 0
	for _, secret := range r.secrets {
		for n := min(len(secret)-1, len(text)); n > longest; n-- {
			if bytes.HasSuffix(text, secret[:n]) {
				longest = n
			}
		}
	}
	return longest
}
