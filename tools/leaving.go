package tools

import (
	"errors"
	"strings"
)

// Leaving adds to a failure a sentence on what the call leaves behind. The caller reads it
// even if the call was stopped, when the gate words the failure itself.
func Leaving(err error, sentence string) error {
	if sentence == "" {
		return err
	}
	failure := *AsError(err)
	failure.Message += " " + sentence
	return leaving{&failure, sentence}
}

type leaving struct {
	failure  *Error
	sentence string
}

func (l leaving) Error() string { return l.failure.Message }
func (l leaving) Unwrap() error { return l.failure }

// WithLeftBehind adds to message what err says was left behind.
func WithLeftBehind(message string, err error) string {
	left, _ := errors.AsType[leaving](err)
	return strings.TrimSpace(message + " " + left.sentence)
}
