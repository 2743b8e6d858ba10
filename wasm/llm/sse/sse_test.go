package sse_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"tabkeel/wasm/llm/sse"
)

func readAll(source io.Reader) (events []sse.Event, err error) {
	reader := sse.NewReader(source, sse.Limits{Event: 100_000, Total: 300_000})
	for err == nil {
		var event sse.Event
		if event, err = reader.Next(); err == nil || errors.Is(err, io.ErrUnexpectedEOF) {
			events = append(events, event)
		}
	}
	return events, err
}

func TestForms(t *testing.T) {
	huge := strings.Repeat("ż", 45_000)
	for name, c := range map[string]struct {
		stream string
		want   []sse.Event
		err    error
	}{
		"line ends":      {"data: a\n\ndata: b\r\rdata: c\r\ndata: d\r\n\r\n", []sse.Event{{Data: "a"}, {Data: "b"}, {Data: "c\nd"}}, io.EOF},
		"BOM":            {"\uFEFFdata:a\n\n", []sse.Event{{Data: "a"}}, io.EOF},
		"comments":       {": hi\n\nretry: 1\nother: x\ndata:  a\n\n", []sse.Event{{Data: " a"}}, io.EOF},
		"empty data":     {"data\n\ndata:\ndata:\n\n", []sse.Event{{}, {Data: "\n"}}, io.EOF},
		"names and ids":  {"event: x\n\nid: 1\ndata: a\n\nevent: y\ndata: b\n\n", []sse.Event{{Data: "a", ID: "1"}, {Name: "y", Data: "b", ID: "1"}}, io.EOF},
		"huge line":      {"data: " + huge + "\n\n", []sse.Event{{Data: huge}}, io.EOF},
		"unended event":  {"data: a", []sse.Event{{Data: "a"}}, io.ErrUnexpectedEOF},
		"line too long":  {huge + huge, nil, sse.ErrTooLarge},
		"event too long": {strings.Repeat("data: aaaaaaaaa\n", 11_000), nil, sse.ErrTooLarge},
		"too long":       {strings.Repeat(": ping\n", 50_000), nil, sse.ErrTooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			for _, source := range []io.Reader{strings.NewReader(c.stream), iotest.OneByteReader(strings.NewReader(c.stream))} {
				if got, err := readAll(source); !slices.Equal(got, c.want) || !errors.Is(err, c.err) {
					t.Errorf("got %.80q, %v", got, err)
				}
			}
		})
	}
}

func FuzzReader(f *testing.F) {
	f.Add("\uFEFFevent: a\r\nid: 1\rdata: ż\ndata\n\n: hi\n{\ndata: cut", uint16(2))
	f.Fuzz(func(t *testing.T, stream string, at uint16) {
		want, wantErr := readAll(strings.NewReader(stream))
		cut := int(at) % (len(stream) + 1)
		for _, source := range []io.Reader{
			iotest.OneByteReader(strings.NewReader(stream)),
			io.MultiReader(strings.NewReader(stream[:cut]), strings.NewReader(stream[cut:])),
		} {
			if got, err := readAll(source); !slices.Equal(got, want) || !errors.Is(err, wantErr) {
				t.Fatalf("got %q, %v; want %q, %v", got, err, want, wantErr)
			}
		}
	})
}
