// Package text turns a file's bytes into numbered lines and back without losing any.
package text

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The reasons why bytes are not text.
var (
	// ErrBinary reports bytes that are not text in any encoding that can be told.
	ErrBinary = errors.New("binary file")
	// ErrEncoding reports what may be text, but in an encoding that the caller must name.
	ErrEncoding = errors.New("not UTF-8 or BOM-marked UTF-16")
)

// Charsets converts any other encoding, named by its WHATWG label. It fails on
// bytes or characters that do not fit, and never substitutes.
type Charsets interface {
	Decode(ctx context.Context, label string, data []byte) (string, error)
	Encode(ctx context.Context, label, s string) ([]byte, error)
}

// Format is how a text is stored. The zero value is plain UTF-8.
type Format int

// The formats that a file declares by itself.
const (
	UTF8 Format = iota
	UTF8BOM
	UTF16LE
	UTF16BE
)

const (
	byteOrderMark = "\ufeff"
	// sniffLength is as far as git looks for a NUL, so that both call the same files binary.
	sniffLength = 8000
)

// FormatOf reads the byte order mark, if there is one.
func FormatOf(data []byte) Format {
	switch {
	case bytes.HasPrefix(data, []byte(byteOrderMark)):
		return UTF8BOM
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE, 0, 0}): // UTF-32
		return UTF8
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return UTF16LE
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return UTF16BE
	}
	return UTF8
}

// IsBinary reports a NUL near the start of anything but BOM-marked UTF-16.
func IsBinary(data []byte) bool {
	return FormatOf(data).order() == nil && bytes.IndexByte(data[:min(len(data), sniffLength)], 0) >= 0
}

// Decode returns the text of UTF-8 or BOM-marked UTF-16, without the BOM. Line
// ends stay as they are. It fails with ErrBinary or ErrEncoding.
func Decode(data []byte) (string, Format, error) {
	if IsBinary(data) {
		return "", UTF8, ErrBinary
	}
	format := FormatOf(data)
	order := format.order()
	if order == nil {
		if !utf8.Valid(data) {
			return "", UTF8, ErrEncoding
		}
		return strings.TrimPrefix(string(data), byteOrderMark), format, nil
	}
	s := fromUTF16(order, data)
	// An odd byte or a lone surrogate would be lost by the next write.
	if back, err := format.Encode(s); err != nil || !bytes.Equal(back, data) {
		return "", UTF8, ErrEncoding
	}
	return s, format, nil
}

func fromUTF16(order byteOrder, data []byte) string {
	units := make([]uint16, len(data)/2-1)
	for i := range units {
		units[i] = order.Uint16(data[2*i+2:])
	}
	return string(utf16.Decode(units))
}

// Lossy is for bytes that Decode refuses with ErrEncoding, and that are only
// looked at. What is not valid becomes U+FFFD.
func Lossy(data []byte) string {
	if order := FormatOf(data).order(); order != nil {
		return fromUTF16(order, data)
	}
	s, _ := Valid(strings.TrimPrefix(string(data), byteOrderMark))
	return s
}

// Valid puts U+FFFD for each byte of s that is not UTF-8, and says whether there was none.
func Valid(s string) (valid string, exact bool) {
	if utf8.ValidString(s) {
		return s, true
	}
	return strings.Map(func(r rune) rune { return r }, s), false
}

// Encode stores s in the format. It undoes Decode byte for byte.
func (f Format) Encode(s string) ([]byte, error) {
	if !utf8.ValidString(s) {
		return nil, ErrEncoding
	}
	if f == UTF8 {
		return []byte(s), nil
	}
	s = byteOrderMark + s
	order := f.order()
	if order == nil {
		return []byte(s), nil
	}
	data := make([]byte, 0, 2*len(s))
	var units [2]uint16
	for _, r := range s {
		for _, unit := range utf16.AppendRune(units[:0], r) {
			data = order.AppendUint16(data, unit)
		}
	}
	return data, nil
}

// IsASCII reports a text that is the same bytes in UTF-8 and in the legacy encodings.
func IsASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// Head returns the whole characters in the first limit bytes of s.
func Head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// String names the format as people do.
func (f Format) String() string {
	return [...]string{"utf-8", "utf-8 with BOM", "utf-16le", "utf-16be"}[f]
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// order is nil for UTF-8.
func (f Format) order() byteOrder {
	switch f {
	case UTF16LE:
		return binary.LittleEndian
	case UTF16BE:
		return binary.BigEndian
	default:
		return nil
	}
}
