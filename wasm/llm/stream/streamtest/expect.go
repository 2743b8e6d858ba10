package streamtest

import (
	"testing"

	"github.com/tidwall/gjson"
)

// Sent checks that each gjson path in the first request
// leads to the JSON after it. Empty JSON stands for nothing at that path.
func (o Outcome) Sent(t *testing.T, pathsAndJSON ...string) {
	t.Helper()
	request := o.Requests[0]
	for i := 0; i < len(pathsAndJSON); i += 2 {
		if got := gjson.GetBytes(request.Body, pathsAndJSON[i]).Raw; got != pathsAndJSON[i+1] {
			t.Errorf("%s is %s, want %s", pathsAndJSON[i], got, pathsAndJSON[i+1])
		}
	}
}

// Ended checks the reply's stop reason, or else the kind of its error.
func (o Outcome) Ended(t *testing.T, want string) {
	t.Helper()
	if string(o.Message.Stop) != want && string(o.Kind) != want {
		t.Errorf("ended with %q, %q (%s), want %s", o.Message.Stop, o.Kind, o.Said, want)
	}
}
