package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"tabkeel/tools"
	"tabkeel/tools/files/splice"
	"tabkeel/vfs"
	"tabkeel/vfs/flags"
	"tabkeel/vfs/text"
)

const encodingHint = `Pass encoding, such as "windows-1252" or "shift_jis". Ask the user if you cannot tell which.`

// document is a text file as it was read, with all that is needed to write it
// back the same way.
type document struct {
	path vfs.Path
	// data is nil for a file that does not exist yet.
	data   []byte
	text   string
	format text.Format
	// label is set if the text is in an encoding that the caller named.
	label string
}

// codec reads and writes documents for one call.
type codec struct {
	charsets text.Charsets
	// label is the call's encoding argument.
	label string
	// sparesUTF8 is for calls over many files, where the label cannot be meant
	// for one that is plainly UTF-8.
	sparesUTF8 bool
}

func isUTF8Label(label string) bool {
	label = strings.ToLower(strings.TrimSpace(label))
	return label == "utf-8" || label == "utf8"
}

// named is the label, unless it asks for what needs none.
func (c codec) named() string {
	if isUTF8Label(c.label) {
		return ""
	}
	return c.label
}

// decode fails with text.ErrBinary, or with a *tools.Error that says what to pass.
func (c codec) decode(ctx context.Context, path vfs.Path, data []byte) (*document, error) {
	if data == nil {
		data = []byte{}
	}
	if documentKind(data) != "" {
		return nil, text.ErrBinary
	}
	s, format, err := text.Decode(data)
	// As in a browser, a BOM outranks a label.
	declared := err == nil && (format != text.UTF8 || c.sparesUTF8 && utf8.RuneCountInString(s) != len(s))
	if c.named() == "" || declared {
		if errors.Is(err, text.ErrEncoding) {
			return nil, tools.Fail(tools.InvalidArguments, fmt.Sprintf("%s is %v%s, so its encoding must be named.", path, err, firstInvalid(data)), encodingHint)
		}
		return &document{path: path, data: data, text: s, format: format}, err
	}
	if s, err = c.charsets.Decode(ctx, c.label, data); err != nil {
		return nil, charsetFailure(ctx, err, fmt.Sprintf("%s cannot be read as %s", path, c.label), encodingHint)
	}
	if text.IsBinary([]byte(s)) {
		return nil, text.ErrBinary
	}
	return &document{path: path, data: data, text: s, label: c.label}, nil
}

func firstInvalid(data []byte) string {
	if format := text.FormatOf(data); format == text.UTF16LE || format == text.UTF16BE {
		return " (it has the BOM of UTF-16, but is cut short or damaged)"
	}
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Sprintf(" (byte 0x%02X on line %d)", data[at], bytes.Count(data[:at], []byte(splice.LineBreak(string(data))))+1)
		}
		at += size
	}
	return ""
}

func charsetFailure(ctx context.Context, err error, what, hint string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if known, ok := errors.AsType[*tools.Error](err); ok {
		return tools.Fail(known.Code, what+": "+known.Message, known.Hint)
	}
	return tools.Fail(tools.InvalidArguments, fmt.Sprintf("%s: %v", what, err), hint)
}

// open reads a file in order to change its text.
func (c codec) open(view *vfs.View, path vfs.Path) (*document, error) {
	data, err := view.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return c.editable(view.Context(), path, data)
}

func (c codec) editable(ctx context.Context, path vfs.Path, data []byte) (*document, error) {
	if err := refuseDocument(path, data); err != nil {
		return nil, err
	}
	doc, err := c.decode(ctx, path, data)
	if errors.Is(err, text.ErrBinary) {
		return nil, tools.Fail(tools.InvalidArguments, path.String()+" is a binary file, which has no text to change.",
			`If it is UTF-16 without a BOM, pass encoding "utf-16le" or "utf-16be".`)
	}
	return doc, err
}

// encode stores s the way doc is stored.
func (c codec) encode(ctx context.Context, doc *document, s string) ([]byte, error) {
	if err := refuseFalseName(doc.path, s); err != nil {
		return nil, err
	}
	if doc.label == "" {
		return doc.format.Encode(s)
	}
	data, err := c.charsets.Encode(ctx, doc.label, s)
	if err != nil {
		return nil, charsetFailure(ctx, err, fmt.Sprintf("The text for %s cannot be written as %s", doc.path, doc.label),
			`Use only characters of that encoding, or convert the whole file by write with encoding "utf-8".`)
	}
	return data, nil
}

// change is the edit that gives doc the text s and keeps every other byte.
func (c codec) change(ctx context.Context, doc *document, s string) (vfs.Edit, error) {
	// Some encodings have two spellings of a character, and write only one.
	if doc.label != "" {
		same, err := c.encode(ctx, doc, doc.text)
		if ctx.Err() != nil {
			return vfs.Edit{}, ctx.Err()
		}
		if err != nil || !bytes.Equal(same, doc.data) {
			return vfs.Edit{}, tools.Fail(tools.Failed,
				fmt.Sprintf("Saving %s as %s would change bytes outside the edit.", doc.path, doc.label),
				"Check the encoding. If it is right, ask the user before you rewrite the file with write.")
		}
	}
	data, err := c.encode(ctx, doc, s)
	return vfs.Edit{Path: doc.path, Data: data, Before: doc.data}, err
}

// placeholderWarnings tells the model what the reviewer will be told.
func placeholderWarnings(path vfs.Path, before, after string) []string {
	found := flags.Placeholders(before, after)
	for i, flag := range found {
		found[i] = fmt.Sprintf("%s: %s — it was written as it stands. Put the real content there.", path, flag)
	}
	return found
}

func tooLong(path vfs.Path) error {
	return tools.Fail(tools.TooLarge, fmt.Sprintf("The change would make %s larger than %d MiB.", path, vfs.MaxFileSize>>20),
		"Match less, or use a shorter replacement.")
}
