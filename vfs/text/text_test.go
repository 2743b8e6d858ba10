package text_test

import (
	"bytes"
	"errors"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/vfs/text"
)

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct {
		data, want string
		format     text.Format
		err        error
	}{
		"empty":          {"", "", text.UTF8, nil},
		"UTF-8":          {"ż\r\n", "ż\r\n", text.UTF8, nil},
		"BOM":            {"\xef\xbb\xbfk", "k", text.UTF8BOM, nil},
		"UTF-16LE":       {"\xff\xfek\x00\x3d\xd8\x42\xde", "k🙂", text.UTF16LE, nil},
		"UTF-16BE":       {"\xfe\xff\x00k", "k", text.UTF16BE, nil},
		"only a BOM":     {"\xff\xfe", "", text.UTF16LE, nil},
		"odd byte":       {"\xff\xfek\x00k", "", text.UTF8, text.ErrEncoding},
		"lone surrogate": {"\xff\xfe\x3d\xd8", "", text.UTF8, text.ErrEncoding},
		"Latin-1":        {"caf\xe9", "", text.UTF8, text.ErrEncoding},
		"NUL":            {"a\x00b", "", text.UTF8, text.ErrBinary},
		"UTF-32":         {"\xff\xfe\x00\x00k\x00\x00\x00", "", text.UTF8, text.ErrBinary},
	} {
		got, format, err := text.Decode([]byte(c.data))
		if got != c.want || format != c.format || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v, %v", name, got, format, err)
		}
	}
}

func TestWhatDecodesEncodesToTheSameBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mark := rapid.SampledFrom([]string{"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}).Draw(t, "mark")
		data := []byte(mark + rapid.String().Draw(t, "body"))
		s, format, err := text.Decode(data)
		if err != nil {
			return
		}
		if back, err := format.Encode(s); err != nil || !bytes.Equal(back, data) {
			t.Fatalf("%q came back as %q, %v", data, back, err)
		}
	})
}
