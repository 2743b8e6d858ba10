package text

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The ways in which a named encoding fails. Their words follow the file's name.
var (
	ErrUnreadable = errors.New("cannot be read as")
	ErrUnwritable = errors.New("cannot be written as")
	// ErrRespelled is for encodings that have two spellings of a character, and write only one.
	ErrRespelled = errors.New("would change in bytes outside the edit if it were saved as")
)

// Document is a text file as it was read, with all that is needed to number its
// lines and to store it the same way again. It is for one goroutine.
type Document struct {
	// Text has the file's own line ends, and no BOM.
	Text   string
	Format Format
	// Data is what Text was read from.
	Data []byte
	// Undecoded says that Text holds the bytes of an encoding that nobody named.
	Undecoded bool

	// unmarked is UTF-16 without a BOM.
	unmarked bool
	// legacy is the label of an encoding that charsets converts.
	legacy   string
	charsets Charsets
	index    *lineIndex
}

// New is a document that no file holds.
func New(s string) *Document { return &Document{Text: s} }

// Open reads data in the encoding that label names: a WHATWG label, what Encoding
// gave, or "" for UTF-8. As in a browser, only a BOM outranks the label. Open fails
// with ErrBinary, ErrEncoding or ErrUnreadable, and then gives an empty document.
func Open(ctx context.Context, charsets Charsets, data []byte, label string) (*Document, error) {
	d := &Document{Data: data, charsets: charsets}
	label = strings.ToLower(strings.TrimSpace(label))
	named, isUnicode := formatNamed(label)
	s, format, err := Decode(data)
	switch {
	case format != UTF8, isUnicode && named.order() == nil && len(data) > 0:
		if errors.Is(err, ErrEncoding) {
			err = fmt.Errorf("%w (%s)", err, firstInvalid(data))
		}
		d.Text, d.Format = s, format
		return d, err
	case isUnicode:
		mark, _ := named.Encode("")
		s, d.Format, err = Decode(append(mark, data...))
		d.unmarked = len(data) > 0
	default:
		d.legacy = label
		s, err = charsets.Decode(ctx, label, data)
	}
	if err != nil {
		return d, cmp.Or(ctx.Err(), fmt.Errorf("%w %s: %w", ErrUnreadable, label, err))
	}
	if IsBinary([]byte(s)) {
		return d, ErrBinary
	}
	d.Text = s
	return d, nil
}

// OpenUnnamed reads data to compare or merge its lines, with nobody to name an
// encoding. That needs no decoding: every legacy encoding of a browser ends a line
// with the byte 0x0A, and uses it for nothing else.
func OpenUnnamed(data []byte) *Document {
	s, format, err := Decode(data)
	if err != nil {
		s = string(data)
	}
	return &Document{Text: s, Format: format, Data: data, Undecoded: err != nil}
}

func formatNamed(label string) (Format, bool) {
	switch label {
	case "", "utf-8", "utf8":
		return UTF8, true
	case "utf-8 with bom":
		return UTF8BOM, true
	case "utf-16le", "utf-16":
		return UTF16LE, true
	case "utf-16be":
		return UTF16BE, true
	}
	return UTF8, false
}

func firstInvalid(data []byte) string {
	if FormatOf(data).order() != nil {
		return "it has the BOM of UTF-16, but is cut short or damaged"
	}
	at := 0
	for {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Sprintf("byte 0x%02X on line %d", data[at], bytes.Count(data[:at], []byte(New(string(data)).LineBreak()))+1)
		}
		at += size
	}
}

// Encoding names how the file is stored.
func (d *Document) Encoding() string { return cmp.Or(d.legacy, d.Format.String()) }

// AlsoUTF8 reports a file that was read in a named encoding, and is another text if read as UTF-8.
func (d *Document) AlsoUTF8() bool {
	return (d.unmarked || d.legacy != "" && !IsASCII(string(d.Data))) && !IsBinary(d.Data) && utf8.Valid(d.Data)
}

// Encode stores s, which has the line ends that it is to keep, in the document's encoding.
func (d *Document) Encode(ctx context.Context, s string) ([]byte, error) {
	if d.legacy == "" {
		data, err := d.Format.Encode(s)
		if err == nil && d.unmarked {
			data = data[2:]
		}
		return data, err
	}
	data, err := d.charsets.Encode(ctx, d.legacy, s)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w %s: %w", ErrUnwritable, d.legacy, err))
	}
	return data, nil
}

// Store is Encode for an edit of Text. It fails unless what was not edited keeps its bytes.
func (d *Document) Store(ctx context.Context, edited string) ([]byte, error) {
	if edited == d.Text && len(d.Data) > 0 {
		return d.Data, nil
	}
	if d.legacy != "" {
		if same, err := d.Encode(ctx, d.Text); err != nil || !bytes.Equal(same, d.Data) {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w %s", ErrRespelled, d.legacy))
		}
	}
	return d.Encode(ctx, edited)
}
