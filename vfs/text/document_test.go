package text_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"tabkeel/vfs/text"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line is parsed later, and wins.
	m.Run()
}

// western stands in for the browser's encodings.
type western struct{}

func (western) Decode(_ context.Context, _ string, data []byte) (string, error) {
	return charmap.Windows1252.NewDecoder().String(string(data))
}

func (western) Encode(_ context.Context, _, s string) ([]byte, error) {
	return charmap.Windows1252.NewEncoder().Bytes([]byte(s))
}

type storage struct {
	label  string
	encode func(string) (string, error)
}

func storages() []storage {
	return []storage{
		{"", unicode.UTF8.NewEncoder().String},
		{"", func(s string) (string, error) { return "\ufeff" + s, nil }},
		{"windows-1252", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String},
		{"", unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String},
		{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String},
		{"windows-1252", charmap.Windows1252.NewEncoder().String},
	}
}

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// saved stores before, edits it to edited, and returns the document and its new bytes.
func saved(t rapid.TB, as storage, before, edited string) (*text.Document, string) {
	t.Helper()
	data, err := as.encode(before)
	check(t, err)
	doc, err := text.Open(context.Background(), western{}, []byte(data), as.label)
	check(t, err)
	// An editor hands back the encoding that it was told.
	doc, err = text.Open(context.Background(), western{}, []byte(data), doc.Encoding())
	check(t, err)
	after, err := doc.Store(context.Background(), doc.Rewrite(edited, func() {}))
	check(t, err)
	return doc, string(after)
}

func TestUntouchedLinesKeepTheirBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		as := rapid.SampledFrom(storages()).Draw(t, "storage")
		ends := rapid.SampledFrom([][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}, {"\r"}}).Draw(t, "ends")
		var before, want, edited string
		for i := range rapid.IntRange(1, 40).Draw(t, "lines") {
			line, end := fmt.Sprint("café ", i), rapid.SampledFrom(ends).Draw(t, "end")
			if end != "\r" && rapid.Bool().Draw(t, "holds a CR") {
				line += "\r100%"
			}
			before += line + end
			kept := []string{line}
			// Edits are kept apart, so that there is one right answer.
			if i%2 == 1 {
				kept = rapid.SampledFrom([][]string{kept, {}, {line + " €"}, {line, "new " + line}}).Draw(t, "edit")
			}
			for _, line := range kept {
				want, edited = want+line+end, edited+line+"\n"
			}
		}
		if rapid.Bool().Draw(t, "unended") {
			before, want, edited = before+"last", want+"last", edited+"last"
		}
		want, err := as.encode(want)
		check(t, err)
		if _, got := saved(t, as, before, edited); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestWhatIsSavedIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		as := rapid.SampledFrom(storages()).Draw(t, "storage")
		before := rapid.StringOfN(rapid.SampledFrom([]rune("aé\r\n\n")), 1, 40, -1).Draw(t, "before")
		edited := rapid.StringOf(rapid.SampledFrom([]rune("aé\n\n"))).Draw(t, "edited")
		doc, data := saved(t, as, before, edited)
		again, err := text.Open(context.Background(), western{}, []byte(data), as.label)
		check(t, err)
		if again.Plain() != edited || doc.Plain() != text.WithLF(before) || again.Encoding() != doc.Encoding() {
			t.Fatalf("read %q as %s, and then %q as %s", doc.Plain(), doc.Encoding(), again.Plain(), again.Encoding())
		}
	})
}

func TestACharacterThatTheEncodingLacksIsRefused(t *testing.T) {
	doc, err := text.Open(t.Context(), western{}, []byte("caf\xe9"), "windows-1252")
	check(t, err)
	if _, err := doc.Store(t.Context(), "café 中"); !errors.Is(err, text.ErrUnwritable) {
		t.Fatal(err)
	}
}
