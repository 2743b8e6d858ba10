// Package editing shows a file as an editor wants it, with one kind of line end
// and no BOM, and stores the edited text the way the file was stored.
package editing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"tabkeel/vfs/text"
)

// ErrCharset reports bytes or characters that the named encoding does not have.
var ErrCharset = errors.New("does not fit the encoding")

// Document is a text file as it was read.
type Document struct {
	// Text ends every line with LF.
	Text string

	data     []byte
	stored   string // with the file's own line ends
	format   text.Format
	unmarked bool   // UTF-16 without a BOM
	legacy   string // the label of an encoding that charsets converts
	charsets text.Charsets
}

// Open reads data. A BOM outranks label, which is "", a WHATWG label, or what
// Encoding gave. It fails with text.ErrBinary, text.ErrEncoding or ErrCharset.
func Open(ctx context.Context, charsets text.Charsets, data []byte, label string) (*Document, error) {
	d := &Document{data: data, charsets: charsets}
	label = strings.ToLower(strings.TrimSpace(label))
	named, unicode := formatNamed(label)
	var err error
	switch {
	case text.FormatOf(data) != text.UTF8, unicode && named <= text.UTF8BOM && len(data) > 0:
		d.stored, d.format, err = text.Decode(data)
	case unicode:
		mark, _ := named.Encode("")
		d.stored, d.format, err = text.Decode(append(mark, data...))
		d.unmarked = len(data) > 0
	default:
		d.legacy = label
		if d.stored, err = charsets.Decode(ctx, label, data); err != nil {
			err = d.misfit(ctx, "the file", err)
		} else if text.IsBinary([]byte(d.stored)) {
			err = text.ErrBinary
		}
	}
	d.Text = text.WithLF(d.stored)
	return d, err
}

func formatNamed(label string) (text.Format, bool) {
	switch label {
	case "", "utf-8", "utf8":
		return text.UTF8, true
	case "utf-8 with bom":
		return text.UTF8BOM, true
	case "utf-16le", "utf-16":
		return text.UTF16LE, true
	case "utf-16be":
		return text.UTF16BE, true
	}
	return text.UTF8, false
}

func (d *Document) misfit(ctx context.Context, what string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%s %w %s: %w", what, ErrCharset, d.legacy, err)
}

// Encoding names how the file is stored.
func (d *Document) Encoding() string {
	if d.legacy != "" {
		return d.legacy
	}
	return d.format.String()
}

// LooksConverted reports a file that was read in a legacy encoding, but is UTF-8 beyond ASCII.
func (d *Document) LooksConverted() bool {
	s, _, err := text.Decode(d.data)
	return d.legacy != "" && err == nil && strings.ContainsFunc(s, func(r rune) bool { return r > 0x7F })
}

// Store returns the bytes of the file with edited for its text. Untouched lines keep their bytes.
func (d *Document) Store(ctx context.Context, edited string, yield func()) ([]byte, error) {
	if edited == d.Text && len(d.data) > 0 {
		return d.data, nil
	}
	s := withEnds(d.stored, edited, yield)
	if d.legacy == "" {
		data, err := d.format.Encode(s)
		if err == nil && d.unmarked {
			data = data[2:]
		}
		return data, err
	}
	// Some encodings have two spellings of a character, and write only one.
	same, err := d.charsets.Encode(ctx, d.legacy, d.stored)
	if err == nil && !bytes.Equal(same, d.data) {
		err = errors.New("saving would change bytes outside the edit")
	}
	if err != nil {
		return nil, d.misfit(ctx, "the file", err)
	}
	data, err := d.charsets.Encode(ctx, d.legacy, s)
	if err != nil {
		return nil, d.misfit(ctx, "a character of the text", err)
	}
	return data, nil
}
