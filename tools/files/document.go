package files

import (
	"context"
	"errors"
	"fmt"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/filetype"
	"tabkeel/vfs/flags"
	"tabkeel/vfs/text"
)

const encodingHint = `Pass encoding, such as "windows-1252" or "shift_jis". Ask the user if you cannot tell which.`

// textFailure words an error of a text.Document for the model. It leaves text.ErrBinary to the caller.
func textFailure(subject string, err error) error {
	code, hint := tools.InvalidArguments, encodingHint
	switch {
	case errors.Is(err, text.ErrUnreadable):
	case errors.Is(err, text.ErrUnwritable):
		hint = `Use only characters of that encoding, or convert the whole file by write with encoding "utf-8".`
	case errors.Is(err, text.ErrRespelled):
		code, hint = tools.Failed, "Check the encoding. If it is right, ask the user before you rewrite the file with write."
	case errors.Is(err, text.ErrEncoding):
		return tools.Fail(code, fmt.Sprintf("%s is %v, so its encoding must be named.", subject, err), hint)
	default:
		return err
	}
	if cause, ok := errors.AsType[*tools.Error](err); ok {
		code, hint = cause.Code, cause.Hint
	}
	return tools.Fail(code, fmt.Sprintf("%s %v", subject, err), hint)
}

// openText fails with text.ErrBinary, or with a *tools.Error that says what to pass.
func openText(ctx context.Context, charsets text.Charsets, encoding string, path vfs.Path, data []byte) (*text.Document, error) {
	if filetype.Document(data) != "" {
		return nil, text.ErrBinary
	}
	if data == nil {
		data = []byte{} // To an edit, nil says that any content may be replaced.
	}
	doc, err := text.Open(ctx, charsets, data, encoding)
	return doc, textFailure(path.String(), err)
}

// openToChange is openText for a file whose text must change.
func openToChange(ctx context.Context, charsets text.Charsets, encoding string, path vfs.Path, data []byte) (*text.Document, error) {
	if err := refuseDocument(path, data); err != nil {
		return nil, err
	}
	doc, err := openText(ctx, charsets, encoding, path, data)
	if errors.Is(err, text.ErrBinary) {
		return nil, tools.Fail(tools.InvalidArguments, path.String()+" is a binary file, which has no text to change.",
			`If it is UTF-16 without a BOM, pass encoding "utf-16le" or "utf-16be".`)
	}
	return doc, err
}

// refuseAmbiguous is for calls over many files, whose one encoding may not be meant for each.
func refuseAmbiguous(path vfs.Path, doc *text.Document) error {
	if !doc.AlsoUTF8() {
		return nil
	}
	return tools.Fail(tools.InvalidArguments,
		fmt.Sprintf("%s is also valid UTF-8, so it may not be %s. Change it without encoding if it is UTF-8, and otherwise with edit.", path, doc.Encoding()),
		"No file changed. Give files of different encodings a call each.")
}

// editOf gives doc the text s and keeps every other byte.
func editOf(ctx context.Context, path vfs.Path, doc *text.Document, s string) (vfs.Edit, error) {
	if err := refuseFalseName(path, s); err != nil {
		return vfs.Edit{}, err
	}
	data, err := doc.Store(ctx, s)
	return vfs.Edit{Path: path, Data: data, Before: doc.Data}, textFailure(path.String(), err)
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
