// Package sse reads server-sent events.
package sse

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// ErrTooLarge reports an event or a stream that passed its limit.
var ErrTooLarge = errors.New("the event stream is too large")

const maxStray = 64 << 10

// Limits are sizes in bytes. Event also bounds a single line.
type Limits struct{ Event, Total int }

// Event is one dispatched event.
type Event struct {
	// Name is empty if the server gave none.
	Name string
	Data string
	// ID is the last id that the stream has given, in this event or before.
	ID string
}

// Reader splits a stream into events. It gives the same events however the
// stream is divided between reads.
type Reader struct {
	source  *bufio.Reader
	limits  Limits
	total   int
	started bool
	afterCR bool
	line    []byte
	data    []byte // each data line, followed by LF
	name    string
	id      string
	stray   []byte
	err     error
}

// NewReader reads events from source.
func NewReader(source io.Reader, limits Limits) *Reader {
	return &Reader{source: bufio.NewReader(source), limits: limits}
}

// Next returns the next event, or io.EOF. If the stream ends inside an event,
// Next returns what there is of it with io.ErrUnexpectedEOF: some servers leave
// out the last blank line, and only the caller can tell if the data is whole.
func (r *Reader) Next() (Event, error) {
	for r.err == nil {
		r.err = r.readLine()
		switch {
		case r.err != nil && !errors.Is(r.err, io.EOF):
			return Event{}, r.err
		case len(r.line) > 0:
			r.field()
		case r.err == nil && len(r.data) > 0:
			return r.take(), nil
		case r.err == nil:
			r.name = ""
		}
	}
	if errors.Is(r.err, io.EOF) && len(r.data) > 0 {
		return r.take(), io.ErrUnexpectedEOF
	}
	return Event{}, r.err
}

// Stray returns the start of the lines so far that were neither fields nor
// comments. That is where an HTML page or a bare JSON error ends up.
func (r *Reader) Stray() string { return string(r.stray) }

func (r *Reader) take() Event {
	event := Event{Name: r.name, Data: string(r.data[:len(r.data)-1]), ID: r.id}
	r.name, r.data = "", r.data[:0]
	return event
}

func (r *Reader) field() {
	line := r.line
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(name) {
	case "", "retry":
	case "data":
		r.data = append(append(r.data, value...), '\n')
	case "event":
		r.name = string(value)
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			r.id = string(value)
		}
	default:
		if room := maxStray - len(r.stray); room > 0 {
			r.stray = append(append(r.stray, line[:min(room, len(line))]...), '\n')
		}
	}
}

// readLine ends a line at CR without waiting to see whether LF follows, so that
// an event is never held back until the next one.
func (r *Reader) readLine() error {
	r.line = r.line[:0]
	defer r.dropBOM()
	for {
		if _, err := r.source.Peek(1); err != nil {
			return err
		}
		chunk, _ := r.source.Peek(r.source.Buffered())
		used, end := len(chunk), -1
		if r.afterCR && chunk[0] == '\n' {
			used = 1
		} else if end = bytes.IndexAny(chunk, "\r\n"); end >= 0 {
			used = end + 1
			r.line = append(r.line, chunk[:end]...)
		} else {
			r.line = append(r.line, chunk...)
		}
		r.afterCR = end >= 0 && chunk[end] == '\r'
		_, _ = r.source.Discard(used) // cannot fail: these bytes are buffered
		r.total += used
		if r.total > r.limits.Total || len(r.line)+len(r.data) > r.limits.Event {
			return ErrTooLarge
		}
		if end >= 0 {
			return nil
		}
	}
}

func (r *Reader) dropBOM() {
	if !r.started {
		r.line, r.started = bytes.TrimPrefix(r.line, []byte("\uFEFF")), true
	}
}
